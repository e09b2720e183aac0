import {spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {
	copyFileSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	statSync,
	writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import process from 'node:process';

const project = ['bench/fleet/site.yml', '-i', 'bench/fleet/hosts-12.ini'];

/** Between them, these run most of the code that any command starts with. */
const warmUpsIn = scratch => [
	['run', ...project],
	['check', ...project],
	['handout', 'any-errors-fatal'],
	['record', ...project, '--keys', 'n b n f G', '--size', '120x40', '-o', `${scratch}/run.cast`],
];

/** The commands that start from a cache of their own on another Node. */
const commands = ['run', 'check', 'fix', 'replay', 'record', 'handout'];

/** Any run that reaches its end compiles this share of the code that the first warm-up does. */
const leastShare = 0.75;

const describe = (folder, facts) =>
	writeFileSync(
		path.join(folder, 'package.json'),
		`${JSON.stringify({type: 'commonjs', ...facts})}\n`,
	);

/** Leaves compiled code beside the launcher, and fails unless Node then starts from it. */
export function buildBytecodeCaches(launcher) {
	const folder = path.dirname(launcher);
	const program = readFileSync(path.join(folder, 'program.js'));
	const build = createHash('sha256').update(program).digest('hex').slice(0, 12);
	copyFileSync('tools/bundling/user-cache.cjs', path.join(folder, 'user-cache.cjs'));
	describe(folder, {build, commands});

	// The build must leave nothing in the cache folder of whoever runs it.
	const scratch = mkdtempSync(path.join(tmpdir(), 'rollscope-'));
	const runWith = (preload, args) =>
		spawnSync(process.execPath, ['--require', `./tools/bundling/${preload}`, launcher, ...args], {
			stdio: 'ignore',
			env: {...process.env, XDG_CACHE_HOME: scratch},
		});
	for (const args of warmUpsIn(scratch)) {
		runWith('save-bytecode.cjs', args);
	}

	const refused = ['run', 'check'].find(
		command => runWith('verify-bytecode.cjs', [command, '--version']).status !== 0,
	);
	rmSync(scratch, {recursive: true});
	if (refused) {
		throw new Error(
			`"rollscope ${refused}" does not start from its bytecode on ${process.version}.`,
		);
	}

	const runCache = readdirSync(folder).find(name => name.startsWith('run-'));
	const leastBytecode = Math.round(statSync(path.join(folder, runCache)).size * leastShare);
	describe(folder, {build, commands, leastBytecode});
}
