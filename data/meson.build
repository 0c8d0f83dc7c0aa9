# Installed data.
subdir('desktop')
