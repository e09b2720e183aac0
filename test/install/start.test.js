import {spawnSync} from 'node:child_process';
import {cpSync, readdirSync, statSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {expect, test} from 'vitest';
import {cleanEnvironment, cliPath, temporaryProject} from '../helpers/cli.js';

const run = ['run', 'bench/fleet/site.yml', '-i', 'bench/fleet/hosts-12.ini'];

/** A copy of the package that another release of Node has built, so that its bytecode is no use. */
function builtElsewhere() {
	const folder = temporaryProject();
	cpSync('bin', path.join(folder, 'bin'), {recursive: true});
	cpSync(path.dirname(cliPath), path.join(folder, 'dist'), {
		recursive: true,
		filter: name => !name.endsWith('.cache'),
	});
	symlinkSync(path.resolve('scenarios'), path.join(folder, 'scenarios'));
	return folder;
}

const start = (folder, args, {cache = path.join(folder, 'cache'), node = []} = {}) =>
	spawnSync(process.execPath, [...node, path.join(folder, 'bin/rollscope.cjs'), ...args], {
		encoding: 'utf8',
		env: {...cleanEnvironment, XDG_CACHE_HOME: cache},
	});

test('on another Node it keeps bytecode in the cache folder, until a whole run has filled it', () => {
	const folder = builtElsewhere();
	const cache = path.join(folder, 'cache/rollscope/bytecode');
	const after = args => {
		expect(start(folder, args)).toMatchObject({status: 0, stderr: ''});
		return readdirSync(cache).map(name => statSync(path.join(cache, name)));
	};

	const [[early], [whole], later] = [after(['run', '--help']), after(run), after(run)];
	expect(whole.size).toBeGreaterThan(early.size);
	expect(later.map(({ino}) => ino)).toEqual([whole.ino]);
});

test('it works where no cache can be kept', () => {
	const folder = builtElsewhere();
	const {status, stdout, stderr} = start(folder, run, {cache: path.resolve('package.json')});
	expect([status, stdout, stderr]).toEqual([0, expect.stringContaining('12 in service'), '']);
});

test('an install that was never built says so', () => {
	const folder = temporaryProject();
	cpSync('bin', path.join(folder, 'bin'), {recursive: true});
	expect(start(folder, run)).toMatchObject({
		status: 1,
		stderr: expect.stringMatching(/^error: .*--ignore-scripts.*\nhint: .*\n$/),
	});
});

test('a picture that there is no memory for is not called a bug', () => {
	const picture = path.join(temporaryProject(), 'big.png');
	const args = ['record', 'any-errors-fatal', '--scale', '4', '-o', picture];
	const {status, stderr} = start('.', args, {
		cache: temporaryProject(),
		node: ['--wasm-max-mem-pages=300'],
	});
	expect([status, stderr]).toEqual([1, expect.stringMatching(/not enough memory.*\n.*--scale/)]);
});
