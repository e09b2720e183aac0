import process from 'node:process';
import {Writable} from 'node:stream';
import type {WriteStream} from 'node:tty';

const escapes = {
	// The alternate screen, with no cursor and no wrapping at the right edge.
	enter: '\u001B[?1049h\u001B[?25l\u001B[?7l',
	leave: '\u001B[0m\u001B[?7h\u001B[?25h\u001B[?1049l',
	beginFrame: '\u001B[?2026h',
	endFrame: '\u001B[?2026l',
	clear: '\u001B[2J',
	eraseRow: (row: number) => `\u001B[${row + 1};1H\u001B[2K`,
};

/**
The stream that Ink draws to. It takes whole frames, and sends the terminal only the rows that
changed. Ink's own writer redraws every row, wipes the scrollback for a frame of full height, and
is silent under CI=true.
*/
export class Terminal extends Writable {
	private shown: readonly string[] = [];
	private isOpen = false;

	/** A screen reader gets the changed rows as ordinary output, with no cursor movement. */
	constructor(
		private readonly output: WriteStream,
		private readonly isForScreenReader: boolean,
	) {
		super({decodeStrings: false});
	}

	get columns(): number {
		return this.output.columns || 80;
	}

	get rows(): number {
		return this.output.rows || 24;
	}

	open(): void {
		this.isOpen = true;
		process.on('exit', this.close);
		this.control(escapes.enter);
		this.forget();
	}

	readonly close = (): void => {
		if (this.isOpen) {
			this.isOpen = false;
			process.off('exit', this.close);
			this.control(escapes.leave);
		}
	};

	/** Makes the next frame a whole one, for when the terminal no longer shows the last. */
	forget(): void {
		this.shown = [];
	}

	override _write(frame: string, _encoding: string, done: () => void): void {
		if (this.isOpen && frame !== '') {
			const rows = frame.split('\n');
			const update = this.isForScreenReader ? this.newRows(rows) : this.changedRows(rows);
			this.shown = rows;
			this.output.write(update);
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

	private control(sequence: string): void {
		if (!this.isForScreenReader) {
			this.output.write(sequence);
		}
	}
}
