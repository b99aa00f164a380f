@echo off
rem Windows has no make. This gives it the same commands: make run, make test.
setlocal
set "LAUNCHER=py -3"
py -3 --version >nul 2>nul
if errorlevel 1 set "LAUNCHER=python"
%LAUNCHER% "%~dp0make.py" %*
