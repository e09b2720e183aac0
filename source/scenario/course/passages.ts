import {InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {Project} from '../../project/project.js';

export type Passage = {readonly file: string; readonly from: number; readonly to: number};

const depthOf = (line: string) => line.search(/\S/);

/** The last of the lines that are nested under this one. */
function endOfNested(lines: readonly string[], start: number): number {
	const after = lines.findIndex(
		(line, index) => index > start && line.trim() !== '' && depthOf(line) <= depthOf(lines[start]!),
	);
	return lines.slice(0, after === -1 ? undefined : after).findLastIndex(line => line.trim() !== '');
}

/**
 * The first line in the project's files that holds some text, down to the next that holds `last`,
 * with all that is nested under it.
 */
export function findPassage(
	project: Project,
	[first = '', last = first]: readonly string[],
): Passage {
	project.allTasks();
	const files = project.filesRead();
	const [, name, from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/.exec(first) ?? [];
	const named = files.find(file => file.name === name);
	if (named) {
		if (
			Number(from) < 1 ||
			Number(to) < Number(from) ||
			Number(to) > named.text.split('\n').length
		) {
			throw new InputError(`${named.name} has no such lines.`);
		}

		return {file: named.name, from: Number(from), to: Number(to)};
	}

	const playbooks = new Set(project.plays.map(({at}) => at.file.path));
	const file = [...files.filter(({path}) => playbooks.has(path)), ...files].find(({text}) =>
		text.includes(first),
	);
	const lines = file?.text.split('\n') ?? [];
	const start = lines.findIndex(line => line.includes(first));
	const end = lines.findIndex((line, index) => index >= start && line.includes(last));
	if (!file || start === -1 || end === -1) {
		const missing = start === -1 ? first : last;
		const known = files
			.flatMap(({text}) => text.split('\n'))
			.map(line => line.replace(/^[\s-]*(?:name: )?/, ''));
		throw new InputError(
			`No line ${start === -1 ? 'of the project' : `below "${first}"`} holds "${missing}".`,
			{hint: didYouMean(missing, known)},
		);
	}

	return {file: file.name, from: start + 1, to: endOfNested(lines, end) + 1};
}
