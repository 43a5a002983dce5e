@echo off
rem scripts/test for Windows. tasks.py says what it does.
setlocal
if not defined PYTHON where /q py && set "PYTHON=py"
if not defined PYTHON set "PYTHON=python"
"%PYTHON%" "%~dp0tasks.py" test %*
