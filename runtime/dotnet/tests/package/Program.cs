// With HeroGame.cs and the hero's bindings, the whole of a project that has only the package.
Limber.Tests.HeroGame.Run(args[0], args[1]);
