#!/usr/bin/env node
// The installed command. An install that ran no scripts may not have built the program.
const {existsSync} = require('node:fs');
const path = require('node:path');
const process = require('node:process');

const launcher = path.join(__dirname, '../dist/cli.js');

if (existsSync(launcher)) {
	require(launcher);
} else {
	console.error(
		'error: rollscope was installed without being built, as happens with --ignore-scripts.\n' +
			'hint: Install it again without that flag, or from the tarball that "npm pack" makes.',
	);
	process.exitCode = 1;
}
