import {path} from '../../base/platform.js';
import type {Position, SourceFile} from '../../base/position.js';
import {compareVersions} from '../../base/releases/release.js';
import type {Disk} from '../files/cached-files.js';
import {peekAt} from '../files/search-project.js';
import {versionsAllowed} from './version-specifiers.js';

/** A line that bounds the release, and the releases that it allows, the preferred one first. */
export type Pin = {readonly at: Position; readonly versions: readonly string[]};

/** Finds `name` and `specifier` on a line. Without a name, the line is about ansible-core. */
type PinForm = RegExp;

const clauses = String.raw`(?<specifier>(?:[<>=!~^]{1,3}\s*\d[\w.*]*[\s,]*)+)`;
const packageName = String.raw`(?<![\w./-])(?<name>ansible(?:[-_](?:core|base))?)(?:\[[\w,]*])?`;

const requirement: PinForm = new RegExp(String.raw`${packageName}[\s(]*${clauses}`, 'i');
const tomlKey: PinForm = new RegExp(
	String.raw`^\s*"?${packageName}"?\s*=\s*(?:{.*?version\s*=\s*)?["'](?<specifier>[^"']+)`,
	'i',
);
const requiresAnsible: PinForm = /^requires_ansible:\s*(?<specifier>.+)/;
const testedVariable: PinForm =
	/\b(?<name>ansible(?:[-_]core)?)[-_]version["']?\s*[=:][\s"']*(?<specifier>\d[\d.]*)/i;
const testedBranch: PinForm = /\bstable-(?<specifier>2\.\d+)/;

/** A subfolder, the names of files in it, and the forms that a pin takes in them. */
type Place = readonly [subfolder: string, names: RegExp, ...forms: PinForm[]];

/** What the project installs, most telling first. */
const declaredPlaces: readonly Place[] = [
	['', /^(?:requirements.*|.*[-_]requirements)\.txt$/, requirement],
	['requirements', /\.txt$/, requirement],
	['', /^(?:pyproject\.toml|Pipfile)$/, requirement, tomlKey],
	['', /^execution[-_]environment\.ya?ml$/, requirement],
	['meta', /^runtime\.ya?ml$/, requiresAnsible],
];

/** What only publishes or lints the project may install any release. */
const testWorkflow = /^(?!.*(?:publish|release|galaxy|docs|lint)).*\.ya?ml$/;
const testedForms = [requirement, testedVariable, testedBranch];
const testedPlaces: readonly Place[] = [
	['', /^(?:\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|tox\.ini)$/, ...testedForms],
	...['.github/workflows', '.circleci', '.semaphore', '.azure-pipelines'].map(
		(subfolder): Place => [subfolder, testWorkflow, ...testedForms],
	),
];

/** Tests that follow Ansible's development put no bound on the release. */
const followsDevelopment = /(?:^[ \t]*-|[[,=:])[ \t"']*(?:devel|milestone)["']?[ \t]*(?:$|[,\]])/m;

/** No line that pins a release is longer, and the forms need not be quick on one that is. */
const longestLine = 500;

function pinsIn(file: SourceFile, forms: readonly PinForm[]): Array<Pin & {isCore: boolean}> {
	return file.text.split('\n').flatMap((whole, index) => {
		const line = whole.slice(0, longestLine).replace(/(?:^|\s)#.*/, '');
		const match = forms.map(form => form.exec(line)).find(Boolean);
		const isCore = match?.groups!.name?.toLowerCase() !== 'ansible';
		const versions = match && versionsAllowed(isCore, match.groups!.specifier!);
		return versions ? {at: {file, line: index + 1, column: match.index + 1}, versions, isCore} : [];
	});
}

function filesAt(places: readonly Place[], folders: readonly string[], disk: Disk) {
	return folders.flatMap(folder =>
		places.flatMap(([subfolder, names, ...forms]) =>
			peekAt([path.join(folder, subfolder)], names, disk).map(file => ({file, forms})),
		),
	);
}

const newestOf = <Found extends Pin>(pins: readonly Found[]): Found | undefined =>
	pins.toSorted((first, second) => compareVersions(second.versions[0]!, first.versions[0]!))[0];

/**
 * The nearest file that pins Ansible decides. It may have a line for each version of Python, and
 * one for ansible-core says more than one for the `ansible` package.
 */
export function declaredPin(folders: readonly string[], disk: Disk): Pin | undefined {
	for (const {file, forms} of filesAt(declaredPlaces, folders, disk)) {
		const pins = pinsIn(file, forms);
		const pin = newestOf(pins.filter(({isCore}) => isCore)) ?? newestOf(pins);
		if (pin) {
			return pin;
		}
	}

	return undefined;
}

/** The newest release that the project's continuous integration installs. */
export function testedPin(folders: readonly string[], disk: Disk): Pin | undefined {
	const files = filesAt(testedPlaces, folders, disk);
	return files.some(({file}) => followsDevelopment.test(file.text))
		? undefined
		: newestOf(files.flatMap(({file, forms}) => pinsIn(file, forms)));
}
