from matrixgames.cli import main

raise SystemExit(main())
