@echo off
rem scripts/setup for Windows. tasks.py says what it does.
setlocal
if not defined PYTHON where /q py && set "PYTHON=py"
if not defined PYTHON set "PYTHON=python"
"%PYTHON%" "%~dp0tasks.py" setup %*
