@echo off
rem The Windows form of ./run.
setlocal
set "VENV=%~dp0.venv"
set WAIT=
if "%~1"=="setup" set WAIT=--wait
if "%~1"=="setup" goto setup
fc /b "%~dp0pyproject.toml" "%VENV%\installed.toml" >nul 2>&1 || goto setup
call :finish resume
goto ready

:setup
set BASE=python
where py >nul 2>&1 && set "BASE=py -3"
if defined PYTHON set BASE="%PYTHON%"
%BASE% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 || (
    echo Ludolog needs Python 3.11 or later. Install it from https://www.python.org and run this again. 1>&2
    exit /b 2
)
%BASE% "%~dp0tools\set_up.py" %WAIT% 1>&2 || exit /b 2
if "%~1"=="setup" exit /b 0

:ready
if "%~1"=="test" goto test
if "%~1"=="bundle" goto bundle
"%VENV%\Scripts\python.exe" -P -m ludolog %*
exit /b %errorlevel%

:bundle
set ARGS=%*
set "PYTHONPATH=%~dp0"
"%VENV%\Scripts\python.exe" -P -m tools.bundle %ARGS:*bundle=%
exit /b %errorlevel%

:test
call :finish wait
set ARGS=%*
cd /d "%~dp0"
"%VENV%\Scripts\python.exe" -m pytest %ARGS:*test=%
exit /b %errorlevel%

rem The file is there until the part that runs in the background has ended.
:finish
if not exist "%VENV%\setup-progress.json" exit /b 0
pushd "%VENV%\.."
"%VENV%\Scripts\python.exe" -m tools.finish_setup %1 <nul 1>&2
popd
exit /b 0
