/* eslint-disable no-control-regex -- A log is full of the codes that a terminal would obey. */

/** Colours and cursor movements, and titles or links. */
const escapes = /\u001B(?:\[[\d;?]*[ -/]*[@-~]|][^\u0007\u001B\n]*(?:\u0007|\u001B\\))/g;

/* eslint-enable no-control-regex */

/** Colours whose escape character a logger, a browser or an editor has spelt out or dropped. */
const spentColours = /(?:\^\[|#033|␛|\uFFFD)?\[(?:0|[01];\d{0,2})m/g;

/** A line that is longer arrives in pieces. */
const longestLine = 1_000_000;

function withoutCodes(raw: string): string {
	let text = raw.includes('\u001B') ? raw.replaceAll(escapes, '') : raw;
	text = text.includes('[0m') ? text.replaceAll(spentColours, '') : text;
	text = text.includes('\uFEFF') ? text.replaceAll('\uFEFF', '') : text;
	// A log that is copied from a web page has no-break spaces.
	text = text.includes('\u00A0') ? text.replaceAll('\u00A0', ' ') : text;
	return text.includes('\r') ? text.replaceAll(/\r+\n?/g, '\n') : text;
}

export type LineSink = {
	line(text: string): void;
	/** A further piece of a line that is too long to hold. */
	more(text: string): void;
};

/** Cuts text that arrives in chunks into lines without colours. */
export class LineSplitter {
	private rest = '';
	private isMidLine = false;

	constructor(private readonly sink: LineSink) {}

	write(chunk: string): void {
		// A carriage return at the very end may be half of a line end.
		const end = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r', chunk.length - 3)) + 1;
		if (end > 0 && chunk[end] !== '\r' && chunk[end] !== '\n') {
			this.split(withoutCodes(this.rest + chunk.slice(0, end)));
			this.rest = chunk.slice(end);
			return;
		}

		this.rest += chunk;
		if (this.rest.length > longestLine) {
			this.end();
			this.isMidLine = true;
		}
	}

	/** Gives out a last line that has no line end. */
	end(): void {
		if (this.rest !== '') {
			this.split(withoutCodes(`${this.rest}\n`));
			this.rest = '';
		}
	}

	private split(text: string): void {
		let start = 0;
		if (this.isMidLine) {
			start = text.indexOf('\n') + 1;
			this.isMidLine = false;
			this.sink.more(text.slice(0, start - 1));
		}

		for (let end; (end = text.indexOf('\n', start)) !== -1; start = end + 1) {
			this.sink.line(text.slice(start, end));
		}
	}
}
