// Clients' settings name this file, so it stays where it is in every release.
require(process.argv[2] === 'gate' ? './dist/packages/cli/src/main.js' : './dist/hook/start.js');
