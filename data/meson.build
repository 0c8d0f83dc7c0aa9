# Installed data.
