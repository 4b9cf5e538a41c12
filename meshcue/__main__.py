from meshcue.cli import main

main()
