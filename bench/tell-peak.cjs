// Preloaded into a command, this tells on a stream of its own the most memory that it held, in KB.
const {writeSync} = require('node:fs');
const process = require('node:process');

process.on('exit', () => {
	writeSync(3, String(process.resourceUsage().maxRSS));
});
