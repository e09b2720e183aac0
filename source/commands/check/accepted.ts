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

/** A file with a finding's id at the start of each line. The rest of a line is the team's own. */
export type Accepted = {readonly file: SourceFile; readonly ids: ReadonlySet<string>};

const heading =
	'# Findings of `rollscope check` that do not fail the build. ' +
	'Only the id that starts a line is read.\n';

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

function idsIn(file: SourceFile): string[] {
	return file.text.split(/\r\n?|\n/).flatMap((line, index) => {
		const [word = ''] = line.trim().split(/[\s#]/, 1);
		if (word && !/^[\da-f]{12}$/.test(word)) {
			throw new InputError('This line does not start with the id of a finding.', {
				at: {file, line: index + 1, column: 1},
				hint: 'An id is the 12 characters beside "id" in the report. A comment starts with #.',
			});
		}

		return word || [];
	});
}

/** The findings that a flag or the project file accepts. The flag wins if both name a file. */
export function readAccepted(
	{acceptedFile, acceptsAll}: CheckRequest,
	{folder}: CommandContext,
	projectFile?: ProjectFile,
): Accepted | undefined {
	const own = projectFile?.accepted;
	const ownIds = own && 'ids' in own ? own.ids : [];
	const name = acceptedFile ?? (own && 'path' in own ? path.relative(folder, own.path) : undefined);
	if (name === undefined) {
		return own && {file: projectFile.file, ids: new Set(ownIds)};
	}

	const place = path.resolve(folder, name);
	const file = {
		name,
		path: place,
		text: acceptsAll && !existsSync(place) ? heading : readText(name, place),
	};
	return {file, ids: new Set([...ownIds, ...idsIn(file)])};
}

/** Adds to the file, and keeps all that it says. */
export function acceptAll({file, ids}: Accepted, findings: readonly Finding[]): Accepted {
	const lineEnd = file.text.includes('\r\n') ? '\r\n' : '\n';
	const added = findings.filter(({id}) => !ids.has(id));
	const lines = added.map(
		({id, kind, title, lines}) =>
			printable(`${id}  ${kind}: ${title} (${formatPosition(lines[0]!.at)})`) + lineEnd,
	);
	writeWhole(
		file.path,
		[file.text, /[^\n]$/.test(file.text) ? lineEnd : '', ...lines].join(''),
		file.name,
	);
	return {file, ids: new Set([...ids, ...added.map(({id}) => id)])};
}
