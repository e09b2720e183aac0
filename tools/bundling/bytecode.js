import {spawnSync} from 'node:child_process';
import process from 'node:process';

const project = ['bench/fleet/site.yml', '-i', 'bench/fleet/hosts-12.ini'];

/** Between them, these run most of the code that any command starts with. */
const warmUps = [
	['run', ...project],
	['check', ...project],
	['handout', 'any-errors-fatal'],
];

const runWith = (preload, launcher, args) =>
	spawnSync(process.execPath, ['--require', `./tools/bundling/${preload}`, launcher, ...args], {
		stdio: 'ignore',
	});

/** Leaves compiled code beside the launcher, and fails unless Node then starts from it. */
export function buildBytecodeCaches(launcher) {
	for (const args of warmUps) {
		runWith('save-bytecode.cjs', launcher, args);
	}

	for (const command of ['run', 'check']) {
		if (runWith('verify-bytecode.cjs', launcher, [command, '--version']).status !== 0) {
			throw new Error(
				`"rollscope ${command}" does not start from its bytecode cache on Node ${process.version}.`,
			);
		}
	}
}
