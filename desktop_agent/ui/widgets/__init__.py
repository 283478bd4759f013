"""What every screen is built from: controls, dialogs, layouts, colours and phrases."""
