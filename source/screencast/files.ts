import {Buffer} from 'node:buffer';
import {createHash} from 'node:crypto';
import {createReadStream, statSync} from 'node:fs';
import path from 'node:path';
import {formatClock, formatNumber} from '../explain/words.js';
import {InputError} from '../base/input-error.js';
import {PendingFile} from '../disk/write-whole.js';
import {formatOf, type Format} from './formats.js';
import {
	recordScreencast,
	type RecordOptions,
	type Recorded,
	type ProgressWatcher,
} from './record.js';
import type {Shot, Storyboard} from './storyboard.js';

/** A file to write. `name` is how the user wrote it, and `file` is its full path. */
export type OutputFile = {
	readonly name: string;
	readonly file: string;
	readonly format: Format;
	readonly shot?: Shot;
};

/** What became of one file. `warning` names the characters that the font lacks. */
export type FileReport = {
	readonly isCurrent: boolean;
	readonly text: string;
	readonly warning?: string;
};

export const outputFileOf = (name: string, folder: string): OutputFile => ({
	name,
	file: path.resolve(folder, name),
	format: formatOf(name),
});

const mostNamed = 8;

const codePointOf = (character: string) =>
	`U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

function warningFor({name, format}: OutputFile, {lacking}: Recorded): string | undefined {
	const named = lacking
		.slice(0, mostNamed)
		.map(character => `${character} (${codePointOf(character)})`);
	const rest = lacking.length > mostNamed ? ` and ${lacking.length - mostNamed} more` : '';
	return format.withoutGlyph && lacking.length > 0
		? `The bundled font lacks ${named.join(', ')}${rest}. There ${name} ${format.withoutGlyph}.`
		: undefined;
}

/** No file is touched until all of them are whole. */
export async function writeFiles(
	script: Storyboard,
	options: RecordOptions,
	targets: readonly OutputFile[],
	watcher: ProgressWatcher,
): Promise<FileReport[]> {
	const pendingFiles: PendingFile[] = [];
	try {
		const outputs = targets.map(({name, file, format, shot}) => {
			const pending = new PendingFile(file, name);
			pendingFiles.push(pending);
			return {format, shot, write: pending.write.bind(pending)};
		});
		const results = await recordScreencast(script, options, outputs, watcher);
		return targets.map((target, index) => {
			pendingFiles[index]!.commit();
			const {film} = results[index]!;
			const kilobytes = formatNumber(Math.ceil(statSync(target.file).size / 1000));
			const length =
				target.format.noun ?? (film.isStill ? 'a still' : formatClock(film.milliseconds / 1000));
			return {
				isCurrent: true,
				text: `Wrote ${target.name} (${length}, ${kilobytes} KB).`,
				warning: warningFor(target, results[index]!),
			};
		});
	} finally {
		for (const pending of pendingFiles) {
			pending.discard();
		}
	}
}

async function digestOf({name, file, format}: OutputFile): Promise<string | undefined> {
	const hash = createHash('sha256');
	try {
		if (!statSync(file, {throwIfNoEntry: false})?.isFile()) {
			return undefined;
		}

		for await (const chunk of createReadStream(file, 'latin1') as AsyncIterable<string>) {
			// Git may check a text file out with CRLF.
			hash.update(Buffer.from(format.isText ? chunk.replaceAll('\r', '') : chunk, 'latin1'));
		}
	} catch (error) {
		throw new InputError(`${name} could not be read: ${(error as NodeJS.ErrnoException).code}.`);
	}

	return hash.digest('hex');
}

/** Says whether each file is what `writeFiles` would write, and writes nothing. */
export async function verifyFiles(
	script: Storyboard,
	options: RecordOptions,
	targets: readonly OutputFile[],
	watcher: ProgressWatcher,
): Promise<FileReport[]> {
	const hashes = targets.map(() => createHash('sha256'));
	const results = await recordScreencast(
		script,
		options,
		targets.map(({format, shot}, index) => ({
			format,
			shot,
			write: chunk => hashes[index]!.update(chunk),
		})),
		watcher,
	);
	return Promise.all(
		targets.map(async (target, index) => {
			const digest = await digestOf(target);
			const isCurrent = digest === hashes[index]!.digest('hex');
			return {
				isCurrent,
				text: `${target.name} is ${isCurrent ? 'current' : digest ? 'out of date' : 'missing'}.`,
				warning: warningFor(target, results[index]!),
			};
		}),
	);
}
