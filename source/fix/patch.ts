import {structuredPatch, type StructuredPatchHunk} from 'diff';
import {path} from '../base/platform.js';
import type {Project} from '../project/project.js';
import {secretsOf} from '../secrets/secrets.js';
import {maskedLines} from '../secrets/source-lines.js';
import type {Draft, FileChange} from './draft.js';

export type PatchLine = {
	readonly kind: 'file' | 'place' | 'kept' | 'added' | 'removed';
	/** As a unified diff has it, with any carriage return of the file. */
	readonly text: string;
};

/** With `isMasked`, it shows a secret's line masked, and so cannot be applied as it stands. */
export type Patch = {readonly lines: readonly PatchLine[]; readonly isMasked: boolean};

/** git applies no patch with less context than the last of these. */
const contexts = [3, 2, 1];

/** For each line of a file that holds a secret, how to show it. A template holds none itself. */
function secretLines(project: Project, {file}: FileChange): Map<string, string> {
	const masked = maskedLines(project, file);
	const pairs = file.text.split('\n').map((line, index) => {
		const shown = line.includes('{{') ? secretsOf(project).mask(line) : (masked[index] ?? line);
		return [line.trim(), shown.trim()] as const;
	});
	return new Map(pairs.filter(([line, shown]) => line !== shown));
}

const kinds: Readonly<Record<string, PatchLine['kind']>> = {'+': 'added', '-': 'removed'};

/** A range of no lines is named by the line before it. */
const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;

const hunkLines = (hunk: StructuredPatchHunk): PatchLine[] => [
	{
		kind: 'place',
		text: `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
	},
	...hunk.lines.map(text => ({kind: kinds[text[0]!] ?? 'kept', text})),
];

/** A patch that ignores whitespace is for reading, and cannot be applied. */
type PatchOptions = {readonly ignoreWhitespace?: boolean};

function patchOfFile(change: FileChange, project: Project, options: PatchOptions): Patch {
	const {machine, folder} = project.sources;
	// A scenario's own files have no place on the disk but the one that it gives them.
	const from = project.sources.files ? folder : machine.workingFolder;
	const name = path.relative(from, change.file.path).replaceAll(path.sep, '/');
	const secrets = secretLines(project, change);
	const shownOf = ({text}: PatchLine) => secrets.get(text.slice(1).trim());
	const linesWith = (context: number) =>
		structuredPatch(name, name, change.before, change.after, '', '', {
			...options,
			context,
		}).hunks.flatMap(hunk => hunkLines(hunk));

	// A secret that is only near a change is left out by showing less around it.
	const choices = contexts.map(context => linesWith(context));
	const clear = choices.find(lines => lines.every(line => shownOf(line) === undefined));
	const masked = (line: PatchLine): PatchLine => {
		const shown = shownOf(line);
		return shown === undefined
			? line
			: {...line, text: line.text.replace(/(?<=^.\s*)\S.*/, () => shown)};
	};

	// A tab tells patch where a name with spaces ends.
	const ending = name.includes(' ') ? '\t' : '';
	const heading: PatchLine[] = [
		{kind: 'file', text: `--- a/${name}${ending}`},
		{kind: 'file', text: `+++ b/${name}${ending}`},
	];
	return {
		lines: [...heading, ...(clear ?? choices[0]!.map(line => masked(line)))],
		isMasked: !clear,
	};
}

/** A unified diff of all that a draft changes, with paths from the working folder. */
export function patchOf({changes, original}: Draft, options: PatchOptions = {}): Patch {
	const patches = [...changes.values()]
		.sort((a, b) => (a.file.path < b.file.path ? -1 : 1))
		.map(change => patchOfFile(change, original.project, options));
	return {
		lines: patches.flatMap(({lines}) => lines),
		isMasked: patches.some(({isMasked}) => isMasked),
	};
}

export const patchText = ({lines}: Patch): string => lines.map(({text}) => `${text}\n`).join('');
