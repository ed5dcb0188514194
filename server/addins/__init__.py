"""What Word and Google Docs need before they can show the pane."""
