from mlmap_core.launch.command import main

if __name__ == "__main__":
    main()
