; dist/fingerdesk-setup.exe. scripts/windows.py defines VERSION, TARGET, FOLDER, ICON, CONTENTS, KILOBYTES and OUT.
; It removes only the files that it installed, each by name, so a registry or a backup is safe wherever it lies.

Target ${TARGET}
Name fingerdesk
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
AllowSkipFiles off

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\fingerdesk"
!define WINDOW "$INSTDIR\fingerdesk-window.exe"
!define IN_USE 3  ; an exit status
InstallDir "$LOCALAPPDATA\Programs\fingerdesk"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName fingerdesk
VIAddVersionKey /LANG=0 FileDescription "fingerdesk setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include "${CONTENTS}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Kept)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!macro Speak language welcome kept running preparing unfit
    !insertmacro MUI_LANGUAGE "${language}"
    LangString Welcome ${LANG_${language}} "${welcome}"
    LangString Kept ${LANG_${language}} "${kept}"
    LangString Running ${LANG_${language}} "${running}"
    LangString Preparing ${LANG_${language}} "${preparing}"
    LangString Unfit ${LANG_${language}} "${unfit}"
!macroend
!insertmacro Speak English \
    "This installs fingerdesk ${VERSION} for you alone, in place of any earlier version. Registries and backups are kept." \
    "The program will be removed. Registries and backups are kept." \
    "fingerdesk is running. Close it, and try again." \
    "Adapting to this computer…" \
    "fingerdesk needs 64-bit Windows 10 or later."
!insertmacro Speak French \
    "fingerdesk ${VERSION} va être installé pour vous seul, à la place de toute version antérieure. Les registres et les sauvegardes sont conservés." \
    "Le programme va être supprimé. Les registres et les sauvegardes sont conservés." \
    "fingerdesk est ouvert. Fermez-le, puis réessayez." \
    "Adaptation à cet ordinateur…" \
    "fingerdesk nécessite Windows 10 64 bits ou une version ultérieure."
!insertmacro Speak Spanish \
    "Se instalará fingerdesk ${VERSION} solo para usted, en lugar de cualquier versión anterior. Los registros y las copias de seguridad se conservan." \
    "Se eliminará el programa. Los registros y las copias de seguridad se conservan." \
    "fingerdesk está abierto. Ciérrelo y vuelva a intentarlo." \
    "Adaptándose a este equipo…" \
    "fingerdesk necesita Windows 10 de 64 bits o posterior."
!insertmacro Speak Arabic \
    "سيُثبَّت fingerdesk ${VERSION} لك وحدك، بدل أي إصدار سابق. تبقى السجلات والنسخ الاحتياطية محفوظة." \
    "سيُزال البرنامج. تبقى السجلات والنسخ الاحتياطية محفوظة." \
    "البرنامج fingerdesk قيد التشغيل. أغلقه ثم أعد المحاولة." \
    "جارٍ التكيّف مع هذا الحاسوب…" \
    "يحتاج fingerdesk إلى Windows 10 بإصدار 64 بت أو أحدث."

!macro RetryOrQuit
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
        SetErrorLevel ${IN_USE}
        Quit
    ${EndIf}
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${RunningX64}
        MessageBox MB_ICONSTOP "$(Unfit)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    ReadRegStr $0 HKCU "${LISTING}" InstallLocation
    ${IfNot} ${FileExists} "$0\uninstall.exe"
        StrCpy $0 $INSTDIR
    ${EndIf}
    ${DoWhile} ${FileExists} "$0\uninstall.exe"  ; the earlier version knows its own files
        ExecWait '"$0\uninstall.exe" /S _?=$0' $1
        ${If} $1 != ${IN_USE}
            Delete "$0\uninstall.exe"
            RMDir $0
            ${Break}
        ${EndIf}
        !insertmacro RetryOrQuit
    ${Loop}

    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"  ; first, so that an interrupted installation can be removed
    File /r "${FOLDER}\*"

    WriteRegStr HKCU "${LISTING}" DisplayName fingerdesk
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1

    SetOutPath "$DOCUMENTS"  ; where the window starts, and so offers to save
    CreateShortcut "$SMPROGRAMS\fingerdesk.lnk" "${WINDOW}"
    CreateShortcut "$SMPROGRAMS\fingerdesk demo.lnk" "${WINDOW}" demo

    DetailPrint "$(Preparing)"
    nsExec::Exec '"$INSTDIR\fingerdesk.exe" prepare'  ; should it fail, the first start does the same
    Pop $0
SectionEnd

; A file that is in use cannot be opened for writing. All are tried first, so that the program goes whole or not at all.
Function un.WaitUntilFree
    ${DoWhile} ${FileExists} $0
        ClearErrors
        SetFileAttributes $0 NORMAL
        FileOpen $1 $0 a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        !insertmacro RetryOrQuit
    ${Loop}
FunctionEnd

!macro WaitUntilFree file
    StrCpy $0 "${file}"
    Call un.WaitUntilFree
!macroend

!macro Pass folder
!macroend

!macro Remove file
    Delete "${file}"
!macroend

!macro RemoveIfEmpty folder
    RMDir "${folder}"
!macroend

Section Uninstall
    !insertmacro Contents WaitUntilFree Pass
    Delete "$SMPROGRAMS\fingerdesk.lnk"
    Delete "$SMPROGRAMS\fingerdesk demo.lnk"
    !insertmacro Contents Remove RemoveIfEmpty
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
