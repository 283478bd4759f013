; installer.py defines Id, Version, Folder, Icon and Licence, and as needed Signed and Sliced.
; Only {app} is ever written or deleted. Memories and downloaded models are elsewhere in the user's profile.

#define Title "Desktop Agent"
#define Window "{app}\" + Title + ".exe"
#ifdef Signed
  #define Sign "signonce"
#else
  #define Sign ""
#endif

[Setup]
AppId={#Id}
AppName={#Title}
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\{#Title}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
; Windows 10 1809, the oldest that Qt runs on.
MinVersion=10.0.17763
DisableDirPage=yes
DisableProgramGroupPage=yes
DisableReadyPage=yes
WizardStyle=modern
SetupIconFile={#Icon}
UninstallDisplayName={#Title}
UninstallDisplayIcon={#Window}
SetupMutex={#Id}.Setup
; A server that another program started has no window to ask. The memory file is safe when a program is ended.
CloseApplications=force
RestartApplications=no
Compression=lzma2/max
SolidCompression=yes
#ifdef Sliced
DiskSpanning=yes
DiskSliceSize=2000000000
#endif
#ifdef Signed
SignTool=release
#endif

[Messages]
ConfirmUninstall=Remove %1 from this computer?%n%nYour conversations, memories and downloaded models will be kept.

[Tasks]
Name: desktopicon; Description: "Put an icon on the &desktop"

[InstallDelete]
; A library left by another version could be loaded in place of this one's.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; Excludes: "*.exe,*.dll,*.pyd,*.gguf"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs
Source: "{#Folder}\*.exe"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs {#Sign}
Source: "{#Folder}\*.dll"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs {#Sign}
Source: "{#Folder}\*.pyd"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs {#Sign}
Source: "{#Folder}\*.gguf"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs nocompression skipifsourcedoesntexist
Source: "{#Licence}"; DestDir: "{app}"; DestName: "LICENSE.txt"; Flags: ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{#Window}"; Comment: "An offline assistant that remembers"
Name: "{autodesktop}\{#Title}"; Filename: "{#Window}"; Tasks: desktopicon

[Registry]
; The program writes this when it is set to start at login.
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueType: none; ValueName: "{#Title}"; Flags: uninsdeletevalue dontcreatekey

[Run]
Filename: "{#Window}"; Description: "Open {#Title}"; Flags: postinstall nowait skipifsilent

[Code]
// Windows lets nobody write to a program that is running.
function IsRunning(Name: String): Boolean;
var
  Opened: TFileStream;
begin
  Result := False;
  if FileExists(ExpandConstant(Name)) then
    try
      Opened := TFileStream.Create(ExpandConstant(Name), fmOpenWrite or fmShareDenyNone);
      Opened.Free;
    except
      Result := True;
    end;
end;

// The uninstaller does not close programs, and would leave behind every file that is in use.
function InitializeUninstall: Boolean;
begin
  Result := True;
  while Result and (IsRunning('{#Window}') or IsRunning('{app}\desktop-agent.exe')) do
    Result := SuppressibleMsgBox(
      '{#Title} is still open. Close it, and any program that is connected to it, then choose Retry.',
      mbInformation, MB_RETRYCANCEL, IDCANCEL) = IDRETRY;
end;
