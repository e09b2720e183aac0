import {Buffer} from 'node:buffer';
import {createHash} from 'node:crypto';
import {createReadStream, statSync} from 'node:fs';
import path from 'node:path';
import {formatClock, formatNumber} from '../explain/words.js';
import {InputError} from '../base/input-error.js';
import {PendingFile} from '../disk/write-whole.js';
import {formatOf, type Format} from './formats.js';
import {recordScreencast, type RecordOptions, type Result, type Watcher} from './record.js';
import type {Storyboard} from './script.js';

/** `name` is how the user wrote it. */
export type Target = {readonly name: string; readonly file: string; readonly format: Format};

/** `warning` tells of characters that the font lacks. */
export type FileReport = {
	readonly isCurrent: boolean;
	readonly text: string;
	readonly warning?: string;
};

export const outputFileOf = (name: string, folder: string): Target => ({
	name,
	file: path.resolve(folder, name),
	format: formatOf(name),
});

const mostNamed = 8;

function warningFor({name, format}: Target, {lacking}: Result): string | undefined {
	const named = lacking
		.slice(0, mostNamed)
		.map(
			character =>
				`${character} (U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')})`,
		);
	const rest = lacking.length > mostNamed ? ` and ${lacking.length - mostNamed} more` : '';
	return format.withoutGlyph && lacking.length > 0
		? `The bundled font lacks ${named.join(', ')}${rest}. There ${name} ${format.withoutGlyph}.`
		: undefined;
}

/** No file is touched until all of them are whole. */
export async function writeFiles(
	script: Storyboard,
	direction: RecordOptions,
	targets: readonly Target[],
	watcher: Watcher,
): Promise<FileReport[]> {
	const drafts: PendingFile[] = [];
	try {
		const outputs = targets.map(({name, file, format}) => {
			const draft = new PendingFile(file, name);
			drafts.push(draft);
			return {format, write: draft.write.bind(draft)};
		});
		const results = await recordScreencast(script, direction, outputs, watcher);
		return targets.map((target, index) => {
			drafts[index]!.commit();
			const {film} = results[index]!;
			const kilobytes = formatNumber(Math.ceil(statSync(target.file).size / 1000));
			const length = film.isStill ? 'a still' : formatClock(film.milliseconds / 1000);
			return {
				isCurrent: true,
				text: `Wrote ${target.name} (${length}, ${kilobytes} KB).`,
				warning: warningFor(target, results[index]!),
			};
		});
	} finally {
		for (const draft of drafts) {
			draft.discard();
		}
	}
}

async function digestOf({name, file, format}: Target): Promise<string | undefined> {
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
	direction: RecordOptions,
	targets: readonly Target[],
	watcher: Watcher,
): Promise<FileReport[]> {
	const hashes = targets.map(() => createHash('sha256'));
	const results = await recordScreencast(
		script,
		direction,
		targets.map(({format}, index) => ({format, write: chunk => hashes[index]!.update(chunk)})),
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
