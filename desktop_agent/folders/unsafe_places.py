"""Tell folders that are synced or on a network, where an open SQLite file can be damaged and is not private."""

import os
import re
from pathlib import Path

import psutil

_SERVICES = {
    "Dropbox": r"dropbox",
    "OneDrive": r"onedrive|sharepoint",
    "iCloud": r"icloud ?drive|icloud|mobile documents|com~apple~clouddocs",
    "Google Drive": r"google[ -]?drive|gdrive|my drive|shared drives",
    "Nextcloud": r"nextcloud",
    "ownCloud": r"owncloud",
    "Box": r"box sync|box-box",
    "pCloud": r"pcloud ?drive|pcloud",
    "MEGA": r"megasync",
    "Proton Drive": r"proton ?drive",
    "Seafile": r"seafile|seadrive",
    "Synology Drive": r"synology ?drive",
    "Syncthing": r"syncthing",
    "Yandex Disk": r"yandex[. ]?disk",
    "a cloud service": r"cloudstorage",
}
_MARKERS = {
    ".dropbox.cache": "Dropbox",
    ".stfolder": "Syncthing",
    ".sync_*.db": "Nextcloud",
    "._sync_*.db": "Nextcloud",
}
_ICLOUD_DRIVE = "Library/Mobile Documents/com~apple~CloudDocs"
_NETWORK_SYSTEMS = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|ceph|glusterfs|lustre|webdav|davfs|9p|fuse\.(sshfs|rclone|gvfsd-fuse|s3fs|davfs2?)"
)


def warning(folder: Path) -> str:
    """Why a memory should not be kept here, or nothing."""
    if service := _syncing(folder) or _syncing(folder.resolve()):
        return (
            f"This folder seems to be synced by {service}. Syncing can damage a memory that is in use. It also copies"
            " your conversations off this computer, where forgetting cannot reach them."
        )
    if _on_network(folder.resolve()):
        return (
            "This folder is on a network. A dropped connection can damage a memory that is in use, and other people"
            " may be able to read it there."
        )
    return ""


def _syncing(folder: Path) -> str | None:
    for service, pattern in _SERVICES.items():
        # Such as "OneDrive - Contoso", "Dropbox (Personal)" and "GoogleDrive-name@example.com".
        if any(re.fullmatch(rf"({pattern})( ?[-(].*|\d)?", part, re.IGNORECASE) for part in folder.parts):
            return service
    for variable in ("OneDrive", "OneDriveCommercial"):
        if (root := os.environ.get(variable)) and folder.is_relative_to(root):
            return "OneDrive"
    # When macOS syncs these two, they stay where they are, and iCloud Drive gets links to them.
    for name in ("Desktop", "Documents"):
        if folder.is_relative_to(Path.home() / name) and os.path.lexists(Path.home() / _ICLOUD_DRIVE / name):
            return "iCloud"
    places = (folder, *folder.parents)
    return next((name for mark, name in _MARKERS.items() for place in places if any(place.glob(mark))), None)


def _on_network(folder: Path) -> bool:
    if folder.drive.startswith("\\\\"):
        return True
    disks = [disk for disk in psutil.disk_partitions(all=True) if folder.is_relative_to(disk.mountpoint)]
    # Of two mounts at one place, the later is the one in use.
    disk = max(reversed(disks), key=lambda disk: len(disk.mountpoint), default=None)
    return bool(disk and (_NETWORK_SYSTEMS.fullmatch(disk.fstype) or "remote" in disk.opts.split(",")))
