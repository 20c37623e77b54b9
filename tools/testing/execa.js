// execa is an ES module, which Jest's `require` refuses and Node's own loader takes.
const { join } = require('node:path');

module.exports = require('node:module')._load(join(__dirname, '../../node_modules/execa'));
