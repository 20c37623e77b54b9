// Clients' settings name this file, so it stays where it is in every release.
require('./dist/hook/start.js');
