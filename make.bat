@echo off
rem Windows has no make. This gives it the same commands: make run, make test.
setlocal
set "LAUNCHER=python"
where py >nul 2>nul && set "LAUNCHER=py -3"
%LAUNCHER% "%~dp0make.py" %*
