from matrixgames.cli.console import main

raise SystemExit(main())
