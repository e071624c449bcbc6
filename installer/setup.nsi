; The Windows installer. build.py runs this, and defines VERSION, RUNTIME, OUT and COMPRESS.
; The records are in $LOCALAPPDATA\tonguescope, which nothing here touches.

Target amd64-unicode
SetCompressor lzma
SetCompress ${COMPRESS}
RequestExecutionLevel user
ManifestDPIAware true
Name "tonguescope"
BrandingText "tonguescope ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\tonguescope"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\tonguescope"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
; This is the only folder that is ever deleted whole, so it has a name that no folder of the user's would have.
!define PYTHON "$INSTDIR\tonguescope-python"
!define MENU "$SMPROGRAMS\tonguescope"
; -I keeps out any other Python's settings and packages.
!define LAUNCH '-I "${PYTHON}\launch.pyw"'

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define MUI_ICON "${RUNTIME}/tonguescope.ico"
!define MUI_UNICON "${RUNTIME}/tonguescope.ico"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenApp
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(RecordsStay)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE TradChinese

!macro Text name english simplified traditional
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${simplified}"
  LangString ${name} ${LANG_TRADCHINESE} "${traditional}"
!macroend
!insertmacro Text Welcome \
  "This installs tonguescope for you on this computer. It needs no internet connection.$\n$\nIf tonguescope is open, it will be closed. Saved records are kept." \
  "即将在这台电脑上为您安装 tonguescope，无需联网。$\n$\n如果 tonguescope 正在运行，它将被关闭。已保存的记录会保留。" \
  "即將在這台電腦上為您安裝 tonguescope，無需連線。$\n$\n如果 tonguescope 正在執行，它將被關閉。已儲存的記錄會保留。"
!insertmacro Text RecordsStay \
  "This removes the program. Your records stay in $LOCALAPPDATA\tonguescope." \
  "即将删除程序。您的记录仍保留在 $LOCALAPPDATA\tonguescope。" \
  "即將移除程式。您的記錄仍保留在 $LOCALAPPDATA\tonguescope。"
!insertmacro Text QuitApp "Quit tonguescope" "退出 tonguescope" "結束 tonguescope"
!insertmacro Text StillRunning \
  "tonguescope is still running. Close it, then choose Retry." \
  "tonguescope 仍在运行。请先关闭，再点“重试”。" \
  "tonguescope 仍在執行。請先關閉，再按「重試」。"
!insertmacro Text OldWindows \
  "tonguescope needs Windows 10 or later." \
  "tonguescope 需要 Windows 10 或更高版本。" \
  "tonguescope 需要 Windows 10 或更新版本。"
!insertmacro Text CannotRun \
  "tonguescope does not run on this computer. Show details gives the reason." \
  "tonguescope 无法在这台电脑上运行。点“显示详情”可查看原因。" \
  "tonguescope 無法在這台電腦上執行。按「顯示細節」可查看原因。"

; Set the error flag if a program is running: Windows lets nobody write to it then.
!macro CheckIdle program
  ${If} ${FileExists} "${program}"
    FileOpen $2 "${program}" a
    FileClose $2
  ${EndIf}
!macroend

; Ask the app to quit. Delete nothing while it runs, and go on only when every old file has gone.
!macro RemoveProgram
  SetDetailsPrint textonly
  System::Call 'kernel32::CreateEventW(p 0, i 1, i 0, w "tonguescope-quit") p .r0'
  System::Call 'kernel32::SetEvent(p r0)'
  StrCpy $1 0
  ${Do}
    ClearErrors
    !insertmacro CheckIdle "${PYTHON}\pythonw.exe"
    !insertmacro CheckIdle "${PYTHON}\python.exe"
    ${IfNot} ${Errors}
      RMDir /r "${PYTHON}"
    ${EndIf}
    ${IfNot} ${FileExists} "${PYTHON}"
      ${Break}
    ${EndIf}
    Sleep 250
    IntOp $1 $1 + 1
    ${If} $1 > 80
      StrCpy $1 0
      MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY +2
      Abort
    ${EndIf}
  ${Loop}
  System::Call 'kernel32::CloseHandle(p r0)'
  Delete "${MENU}\*tonguescope.lnk"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenApp
  Exec '"${PYTHON}\pythonw.exe" ${LAUNCH}'
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "${PYTHON}"
  File /r "${RUNTIME}/*"
  SetDetailsPrint both

  SetOutPath "$INSTDIR"
  FileOpen $0 "$INSTDIR\tonguescope.cmd" w
  FileWrite $0 '@"%~dp0tonguescope-python\python.exe" -I -m tonguescope %*$\r$\n'
  FileClose $0
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "tonguescope"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PYTHON}\tonguescope.ico"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

  ; This proves that every library loads, and compiles the code, so that the first start is quick.
  nsExec::ExecToLog '"${PYTHON}\python.exe" -I -c "import tonguescope.cli, tonguescope.web.app, uvicorn"'
  Pop $0
  ${If} $0 != 0
    MessageBox MB_ICONSTOP "$(CannotRun)" /SD IDOK
    Abort
  ${EndIf}

  CreateDirectory "${MENU}"
  CreateShortcut "$DESKTOP\tonguescope.lnk" "${PYTHON}\pythonw.exe" '${LAUNCH}' "${PYTHON}\tonguescope.ico"
  CreateShortcut "${MENU}\tonguescope.lnk" "${PYTHON}\pythonw.exe" '${LAUNCH}' "${PYTHON}\tonguescope.ico"
  CreateShortcut "${MENU}\$(QuitApp).lnk" "${PYTHON}\pythonw.exe" '${LAUNCH} --quit' "${PYTHON}\tonguescope.ico"
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$DESKTOP\tonguescope.lnk"
  RMDir "${MENU}"
  Delete "$INSTDIR\tonguescope.cmd"
  Delete "$INSTDIR\app.log"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
