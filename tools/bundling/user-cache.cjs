// Keeps bytecode for the user's own Node in their cache folder. Nothing depends on its being there.
const fs = require('node:fs');
const {homedir} = require('node:os');
const path = require('node:path');
const process = require('node:process');
const {build, commands, leastBytecode} = require('./package.json');

function cacheFolder() {
	const {XDG_CACHE_HOME, LOCALAPPDATA} = process.env;
	const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
	const chosen = [XDG_CACHE_HOME, LOCALAPPDATA].find(folder => path.isAbsolute(folder ?? ''));
	return path.join(chosen ?? path.join(homedir(), usual), 'rollscope', 'bytecode');
}

/** A folder that is missing, full or read-only only makes the next start slower. */
function unlessRefused(work) {
	try {
		return work();
	} catch {
		return undefined;
	}
}

function save(name, bytecode) {
	const folder = cacheFolder();
	fs.mkdirSync(folder, {recursive: true, mode: 0o700});
	for (const stale of fs.readdirSync(folder).filter(other => !other.startsWith(build))) {
		fs.rmSync(path.join(folder, stale));
	}

	// V8 trusts what it reads, so it must never see a file that is half written.
	const draft = path.join(folder, `draft-${process.pid}`);
	fs.writeFileSync(draft, bytecode);
	fs.renameSync(draft, path.join(folder, name));
}

/** A cache holds only the code that has run, so each command has its own. */
exports.userCacheFor = (command, node) => {
	const name = `${build}-${commands.includes(command) ? command : 'open'}-${node}.cache`;
	const bytecode = unlessRefused(() => fs.readFileSync(path.join(cacheFolder(), name)));
	return {
		bytecode,
		// A run that ended early, at --help or at a slip, leaves a cache that later runs add to.
		isFull: bytecode?.length >= leastBytecode,
		saveAtExit(script) {
			process.once('exit', () => unlessRefused(() => save(name, script.createCachedData())));
		},
	};
};
