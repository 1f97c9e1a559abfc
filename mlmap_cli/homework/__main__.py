from mlmap_cli.homework.command import main

if __name__ == "__main__":
    main()
