from tonguescope.cli import main

main()
