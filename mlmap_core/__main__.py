from mlmap_cli.launch.command import main

if __name__ == "__main__":
    main()
