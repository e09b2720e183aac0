#!/usr/bin/env node
// Starts the program from the bytecode that the build left, if that was for this very Node. It halves the time of a small run.
const {existsSync, readFileSync} = require('node:fs');
const path = require('node:path');
const {arch, argv, platform, version} = require('node:process');
const {pathToFileURL} = require('node:url');
const {Script} = require('node:vm');

const filename = path.join(__dirname, 'program.js');
// `run` has a cache of its own, which is half the size without the screen.
const cacheFile = path.join(
	__dirname,
	`${argv[2] === 'run' ? 'run' : 'all'}-node-${version}-${platform}-${arch}.cache`,
);
const script = new Script(readFileSync(filename, 'utf8'), {
	filename,
	cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
script.runInThisContext()(require, name => import(name), {url: pathToFileURL(filename).href});

// With less inlining the optimiser is done before a short run is. This comes last, as V8 drops caches that were made under other flags.
require('node:v8').setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');

module.exports = {script, cacheFile};
