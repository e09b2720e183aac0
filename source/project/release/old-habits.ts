import type {Position, SourceFile} from '../../base/position.js';
import type {DifferenceName} from '../../base/releases/differences.js';
import type {Disk} from '../files/disk.js';
import {filesUnder} from '../files/search-project.js';

// One line of old syntax may be a slip in a project that runs on the latest release. A project
// that has it in many places was written for a release that takes it.

/** A use of syntax that Ansible has dropped, and the difference that brings it back. */
export type OldHabit = {readonly name: DifferenceName; readonly at: Position};

const usesOfAHabit = 3;

/** Forms that a newer release refuses as it reads the file. */
const refusedForms = [/^[ -]*sudo(?:_user)?:/, /^[ -]*include:/];

/** Forms that a newer release reads, and only fails on in the run. The oldest comes first. */
const failingForms: ReadonlyArray<readonly [DifferenceName, RegExp]> = [
	['bareLoopVariables', /^[ -]*with_(?:items|dict): +[A-Z_a-z][\w.]* *$/m],
	['testsAsFilters', /\| *(?:success|succeeded|failed|changed|skipped|version_compare)\b/],
];

/** Files of variables are left out, since data has keys such as `sudo` and `include` too. */
const taskFiles = /^(?!(?:.*\/)?(?:\w*vars|defaults|files|templates)\/).*\.ya?ml$/;

const linesOf = ({text}: SourceFile) => text.split('\n').map(line => line.split('#', 1)[0]!);

function isHabit(form: RegExp, root: string, disk: Disk): boolean {
	const lines = filesUnder(root, taskFiles, disk).flatMap(file => linesOf(file));
	return lines.filter(line => form.test(line)).length >= usesOfAHabit;
}

/** Whether the line that a newer release refuses is in a form that the project often uses. */
export function isRefusedHabit({file, line}: Position, root: string, disk: Disk): boolean {
	const form = refusedForms.find(each => each.test(linesOf(file)[line - 1] ?? ''));
	return form !== undefined && isHabit(form, root, disk);
}

/** The oldest form in the files of a run that would fail it, and that the project often uses. */
export function failingHabit(
	filesRead: readonly SourceFile[],
	root: string,
	disk: Disk,
): OldHabit | undefined {
	// Full names of modules came after the last of these forms had gone.
	const isRecent = filesRead.some(({text}) => text.includes('ansible.builtin.'));
	for (const [name, form] of isRecent ? [] : failingForms) {
		const [at] = filesRead
			.filter(file => taskFiles.test(file.name) && form.test(file.text))
			.map(file => ({file, line: linesOf(file).findIndex(line => form.test(line)) + 1, column: 1}))
			.filter(({line}) => line > 0);
		if (at && isHabit(form, root, disk)) {
			return {name, at};
		}
	}

	return undefined;
}
