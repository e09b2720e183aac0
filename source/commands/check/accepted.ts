import {existsSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import type {ProjectFile} from '../../setup/setup.js';
import type {Finding} from '../../check/finding.js';
import {InputError} from '../../base/input-error.js';
import {limits} from '../../base/limits.js';
import {formatPosition, type SourceFile} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {writeWhole} from '../../disk/write-whole.js';
import type {CommandContext} from '../context.js';
import type {CheckRequest} from './options.js';

/** What keeps a finding from being worse. It stays accepted for as long as those it had hold. */
const limitsOfHarm = {
	note: {holds: ({note}: Finding) => note !== undefined, outgrown: 'it is no longer a note'},
	'needs-fault': {holds: ({faults}: Finding) => faults > 0, outgrown: 'it now needs no fault'},
	mild: {holds: ({isMild}: Finding) => isMild === true, outgrown: 'its harm is now total'},
};

type HarmLimit = keyof typeof limitsOfHarm;
const harmLimits = Object.keys(limitsOfHarm) as HarmLimit[];

type Entry = {readonly id: string; readonly harmLimits: readonly HarmLimit[]};

/**
 * A file with a finding's id at the start of each line. In format 2, `while=LIMIT,...` may follow
 * the id. The rest of a line is the team's own, so a file of format 1 is one of format 2 as well.
 */
export type Accepted = {readonly file: SourceFile; readonly entries: readonly Entry[]};

const heading =
	'# Findings of `rollscope check` that do not fail the build (format 2).\n' +
	'# Only the id that starts a line is read, and a while=... right after it.\n';

/** Whether the file accepts a finding. `outgrown` says why not, if it did accept a lesser one. */
export function acceptanceOf(
	finding: Finding,
	accepted?: Accepted,
): {isAccepted: boolean; outgrown?: string} {
	const broken = (accepted?.entries ?? [])
		.filter(({id}) => id === finding.id)
		.map(entry => entry.harmLimits.find(limit => !limitsOfHarm[limit].holds(finding)));
	const isAccepted = broken.includes(undefined);
	const [first] = isAccepted ? [] : broken;
	return {isAccepted, outgrown: first && limitsOfHarm[first].outgrown};
}

function readText(name: string, file: string): string {
	try {
		if (statSync(file).size > limits.fileBytes) {
			throw new Error('it is too large');
		}

		return readFileSync(file, 'utf8');
	} catch (error) {
		const {code, message} = error as NodeJS.ErrnoException;
		throw code === 'ENOENT'
			? new InputError(`The file of accepted findings, ${name}, does not exist.`, {
					hint: 'Add --accept-all once to write it.',
				})
			: new InputError(
					`${name} could not be read: ${code === 'EISDIR' ? 'it is a folder' : message}.`,
				);
	}
}

function entriesIn(file: SourceFile): Entry[] {
	return file.text.split(/\r\n?|\n/).flatMap((line, index) => {
		const [id = '', next = ''] = line.split('#')[0]!.trim().split(/\s+/);
		const at = {file, line: index + 1, column: 1};
		if (id && !/^[\da-f]{12}$/.test(id)) {
			throw new InputError('This line does not start with the id of a finding.', {
				at,
				hint: 'An id is the 12 characters beside "id" in the report. A comment starts with #.',
			});
		}

		const words = /^while=(.*)/.exec(next)?.[1]!.split(',') ?? [];
		const unknown = words.find(word => !Object.hasOwn(limitsOfHarm, word));
		if (unknown !== undefined) {
			throw new InputError(`while= does not know "${unknown}".`, {
				at,
				hint: `It takes a list of ${harmLimits.join(', ')}, with commas and no spaces.`,
			});
		}

		return id ? [{id, harmLimits: words as HarmLimit[]}] : [];
	});
}

/** The findings that a flag or the project file accepts. The flag wins if both name a file. */
export function readAccepted(
	{acceptedFile, acceptsAll}: CheckRequest,
	{folder}: CommandContext,
	projectFile?: ProjectFile,
): Accepted | undefined {
	const own = projectFile?.accepted;
	const ownEntries = (own && 'ids' in own ? own.ids : []).map(id => ({id, harmLimits: []}));
	const name = acceptedFile ?? (own && 'path' in own ? path.relative(folder, own.path) : undefined);
	if (name === undefined) {
		return own && {file: projectFile.file, entries: ownEntries};
	}

	const place = path.resolve(folder, name);
	const file = {
		name,
		path: place,
		text: acceptsAll && !existsSync(place) ? heading : readText(name, place),
	};
	return {file, entries: [...ownEntries, ...entriesIn(file)]};
}

function lineFor(finding: Finding): string {
	const {id, kind, title, lines} = finding;
	const held = harmLimits.filter(limit => limitsOfHarm[limit].holds(finding));
	const condition = held.length > 0 ? ` while=${held.join(',')}` : '';
	return printable(`${id}${condition}  ${kind}: ${title} (${formatPosition(lines[0]!.at)})`);
}

/** Adds to the file, and keeps all that it says. */
export function acceptAll(accepted: Accepted, findings: readonly Finding[]): Accepted {
	const {file} = accepted;
	const lineEnd = file.text.includes('\r\n') ? '\r\n' : '\n';
	const lines = findings
		.filter(finding => !acceptanceOf(finding, accepted).isAccepted)
		.map(finding => lineFor(finding) + lineEnd);
	const text = [file.text, /[^\n]$/.test(file.text) ? lineEnd : '', ...lines].join('');
	writeWhole(file.path, text, file.name);
	return {file, entries: [...accepted.entries, ...entriesIn({...file, text})]};
}
