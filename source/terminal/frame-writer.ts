import {Writable} from 'node:stream';
import type {Device} from './device.js';

export const escapes = {
	beginFrame: '\u001B[?2026h',
	endFrame: '\u001B[?2026l',
	clear: '\u001B[2J',
	eraseRow: (row: number): string => `\u001B[${row + 1};1H\u001B[2K`,
};

/**
The stream that Ink draws to. It takes whole frames, and sends the terminal only the rows that
changed. Ink's own writer redraws every row, wipes the scrollback for a frame of full height, and is
silent under CI=true.
*/
export class FrameWriter extends Writable {
	private shown: readonly string[] = [];

	/** A screen reader gets the changed rows as ordinary output, with no cursor movement. */
	constructor(
		private readonly device: Device,
		private readonly isForScreenReader: boolean,
	) {
		super({decodeStrings: false});
	}

	get columns(): number {
		return this.device.columns;
	}

	get rows(): number {
		return this.device.rows;
	}

	/** Makes the next frame a whole one, for when the terminal no longer shows the last. */
	forget(): void {
		this.shown = [];
	}

	override _write(frame: string, _encoding: string, done: () => void): void {
		if (frame !== '') {
			const rows = frame.split('\n');
			const update = this.isForScreenReader ? this.newRows(rows) : this.changedRows(rows);
			this.shown = rows;
			this.device.write(update);
		}

		done();
	}

	private newRows(rows: readonly string[]): string {
		return rows
			.filter(row => !this.shown.includes(row))
			.map(row => `${row}\n`)
			.join('');
	}

	private changedRows(rows: readonly string[]): string {
		const changes = rows
			.map((row, index) => (row === this.shown[index] ? '' : escapes.eraseRow(index) + row))
			.join('');
		const clear = this.shown.length === 0 ? escapes.clear : '';
		return changes && escapes.beginFrame + clear + changes + escapes.endFrame;
	}
}
