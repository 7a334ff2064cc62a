@echo off
rem Runs Blindfold from the jars beside this folder. JAVA_HOME picks Java, and JAVA_OPTS adds options for it.
setlocal DisableDelayedExpansion

set "BLINDFOLD_JAVA=java.exe"
if defined JAVA_HOME set "BLINDFOLD_JAVA=%JAVA_HOME%\bin\java.exe"
set "BLINDFOLD_MAIN=dev.blindfold.device.DeviceMain"
if exist "%~dp0..\lib\blindfold-cli-*.jar" set "BLINDFOLD_MAIN=dev.blindfold.cli.Main"

"%BLINDFOLD_JAVA%" -XX:+UseSerialGC -XX:MaxNewSize=64m -XX:MaxRAMPercentage=60 ^
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Djava.awt.headless=true %JAVA_OPTS% ^
  -cp "%~dp0..\lib\*" %BLINDFOLD_MAIN% %*
exit /b %ERRORLEVEL%
