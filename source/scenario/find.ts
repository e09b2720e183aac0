import type {Machine} from '../base/machine.js';
import {InputError} from '../base/input-error.js';
import {path} from '../base/platform.js';
import type {SourceFile} from '../base/position.js';
import {nearest} from '../base/suggest.js';
import {Disk, type DiskView} from '../project/files/cached-files.js';

export type Found =
	| {readonly kind: 'file'; readonly file: SourceFile}
	| {readonly kind: 'folder'; readonly files: readonly SourceFile[]};

/** Whether the file is a YAML list, as a playbook is and a scenario is not. */
function isList({text}: SourceFile): boolean {
	const lines = text.split('\n', 2000).map(line => line.replace(/^\s*(?:---)?\s*/, ''));
	return /^(?:-(?!--)|\[)/.test(lines.find(line => /^[^#%]/.test(line)) ?? '');
}

/**
 * Whether a file is a scenario, judged without parsing it. One that lacks its version still counts,
 * so that the error can say what is missing.
 */
const isScenario = (file: SourceFile) =>
	/(?:^|[{,])[ \t]*["']?(?:rollscope|playbook|beats)["']?[ \t]*:/m.test(file.text) && !isList(file);

const isYaml = (name: string) => /^[^.].*\.ya?ml$/.test(name);

/** The scenarios directly in a folder, by name. */
function scenariosIn(folder: string, disk: Disk): SourceFile[] {
	return disk
		.list(folder)
		.filter(name => isYaml(name))
		.map(name => path.join(folder, name))
		.filter(location => disk.kindOf(location) === 'file')
		.map(location => disk.read(location))
		.filter(file => isScenario(file));
}

/** The scenarios in the same folder as one, itself among them. */
export function scenariosBeside(file: SourceFile, machine: Machine): SourceFile[] {
	const folder = path.dirname(file.path);
	return scenariosIn(folder, new Disk({machine, folder}));
}

export const bundledScenarioFiles = (machine: Machine): SourceFile[] =>
	scenariosIn(machine.lessonsFolder, new Disk({machine, folder: machine.lessonsFolder}));

function findBundled(name: string, isMissing: boolean, machine: Machine): Found | undefined {
	const disk = new Disk({machine, folder: machine.lessonsFolder});
	const names = disk
		.list(disk.folder)
		.filter(each => isYaml(each))
		.map(each => path.parse(each).name);
	if (names.includes(name)) {
		return {kind: 'file', file: disk.read(disk.resolve(`${name}.yml`))};
	}

	const meant = isMissing ? nearest(name, names) : undefined;
	if (meant) {
		throw new InputError(`There is no lesson or file "${name}".`, {
			hint: `Did you mean "${meant}"? "rollscope lessons" lists them all.`,
		});
	}

	return undefined;
}

/**
 * What a word on the command line names, unless that is a playbook. What is on the disk comes
 * before a bundled name.
 */
export function findScenario(word: string, view: DiskView): Found | undefined {
	const disk = new Disk(view);
	const location = disk.resolve(word);
	const kind = disk.kindOf(location);
	const file = kind === 'file' ? disk.read(location) : undefined;
	if (file && (isScenario(file) || isList(file))) {
		return isList(file) ? undefined : {kind: 'file', file};
	}

	const inside = kind === 'folder' ? scenariosIn(location, disk) : [];
	if (inside.length > 0) {
		return {kind: 'folder', files: inside};
	}

	// A role's `handlers` folder, or a `tags` file, does not hide the lesson of that name.
	return /^[\w-]+$/.test(word) ? findBundled(word, kind === undefined, view.machine) : undefined;
}
