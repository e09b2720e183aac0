import {readFileSync} from 'node:fs';
import {InputError} from '../base/input-error.js';
import {path} from '../base/platform.js';
import type {Draft, FileChange} from '../fix/draft.js';
import {plainText} from '../project/files/file-text.js';
import {PendingFile, writeWhole} from './write-whole.js';

function textOnDisk({file}: FileChange): string | undefined {
	try {
		return readFileSync(file.path, 'utf8');
	} catch {
		return undefined;
	}
}

function checkWritable({changes, original}: Draft): void {
	const {machine, files = {}} = original.setup.sources;
	for (const {file} of changes.values()) {
		if (Object.hasOwn(files, file.name) || file.path.startsWith(machine.lessonsFolder + path.sep)) {
			throw new InputError(`Nothing was written: ${file.name} is part of a scenario.`, {
				hint: 'Copy the changes by hand, or mend a playbook that is a file of its own.',
			});
		}
	}
}

/** The proof holds only for the text that was simulated. */
function checkUnchanged(change: FileChange): void {
	const text = textOnDisk(change);
	if (text !== change.before || plainText(text) !== change.file.text) {
		throw new InputError(
			`Nothing was written: ${change.file.name} has changed since it was read.`,
			{
				hint: 'Run the command again.',
			},
		);
	}
}

/** Writes every file of a draft, or none. */
export function writeChanges(draft: Draft): void {
	checkWritable(draft);
	const changes = [...draft.changes.values()];
	const pending: PendingFile[] = [];
	let written = 0;
	try {
		for (const change of changes) {
			checkUnchanged(change);
			pending.push(new PendingFile(change.file.path, change.file.name));
			pending.at(-1)!.write(change.after);
		}

		for (const file of pending) {
			file.commit();
			written++;
		}
	} catch (error) {
		for (const {file, before} of changes.slice(0, written)) {
			writeWhole(file.path, before, file.name);
		}

		throw error;
	} finally {
		for (const file of pending) {
			file.discard();
		}
	}
}
