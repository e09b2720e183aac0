import {execFileSync} from 'node:child_process';
import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {fileURLToPath} from 'node:url';
import {InputError} from '../../source/base/input-error.js';
import {defaultVersion, seriesOf} from '../../source/base/releases/release.js';

export type Installation = {readonly version: string; readonly python: string};

export const cacheFolder = fileURLToPath(new URL('../../.cache/recorder', import.meta.url));
export const ansibleHome = path.join(cacheFolder, 'home');

const known = new Map<string, Installation>();

function inspect(program: string, variable: string): Installation {
	let about;
	try {
		about = execFileSync(program, ['--version'], {encoding: 'utf8', input: ''});
	} catch {
		throw new InputError(`Could not run ${program}.`, {
			hint: `Set ${variable} to an ansible-playbook; docs/conformance.md says how to install one.`,
		});
	}

	const version = /\[core (.+)]/.exec(about)?.[1];
	const python = /python version = .*\((.+)\)$/m.exec(about)?.[1];
	if (!version || !python) {
		throw new InputError(`${program} --version names no ansible-core release.`);
	}

	return {version, python};
}

/** The series that a run is recorded with, unless it is the default one. */
function seriesFor(args: readonly string[], version: string | undefined): string | undefined {
	const series = seriesOf(version ?? defaultVersion);
	if (series !== seriesOf(defaultVersion)) {
		return series;
	}

	// 2.20.3 has a bug in --start-at-task (ansible/ansible#86268), so 2.19 records those runs.
	return args.some(word => word.startsWith('--start-at-task')) ? '2.19' : undefined;
}

/** The ansible-playbook for a run: $ANSIBLE_PLAYBOOK, or for 2.16 $ANSIBLE_PLAYBOOK_2_16. */
export function installationFor(args: readonly string[], version?: string): Installation {
	const series = seriesFor(args, version);
	const variable = series ? `ANSIBLE_PLAYBOOK_${series.replace('.', '_')}` : 'ANSIBLE_PLAYBOOK';
	const program =
		process.env[variable] ?? (series ? `ansible-playbook-${series}` : 'ansible-playbook');
	const installation = known.get(program) ?? inspect(program, variable);
	known.set(program, installation);
	if (series && seriesOf(installation.version) !== series) {
		throw new InputError(`${variable} names ansible-core ${installation.version}, not ${series}.`);
	}

	return installation;
}

/**
 * Puts an empty module where Ansible finds it by that name. The callback stands in for it, as for
 * any other.
 */
export function installEmptyModule(name: string): void {
	const parts = name.split('.');
	const [namespace = '', collection = '', ...rest] = parts;
	const file =
		rest.length > 0 && !name.startsWith('ansible.legacy.')
			? path.join(
					ansibleHome,
					'collections/ansible_collections',
					namespace,
					collection,
					'plugins/modules',
					...rest,
				)
			: path.join(ansibleHome, 'plugins/modules', ...parts.slice(-1));
	mkdirSync(path.dirname(file), {recursive: true});
	writeFileSync(`${file}.py`, '');
}
