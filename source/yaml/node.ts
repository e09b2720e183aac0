import type {Position} from '../base/position.js';
import type {Value} from '../template/values.js';
import type {YamlSyntax} from './syntax.js';

export type YamlEntry = {readonly key: YamlNode; readonly node: YamlNode};

/** A value with its place in the file, and those of its parts. */
export class YamlNode {
	value: Value = null;
	/** A list's items, or a mapping's keys and values in turn. */
	parts?: YamlNode[];
	private byKey?: Map<Value, YamlEntry>;

	constructor(
		private readonly syntax: YamlSyntax,
		readonly start: number,
		public end: number,
	) {}

	get at(): Position {
		return this.syntax.positionOf(this.start);
	}

	get lastLine(): number {
		// A block of text ends with the blank lines after it.
		return this.syntax.positionOf(
			this.start + Math.max(0, this.syntax.text.slice(this.start, this.end).trimEnd().length - 1),
		).line;
	}

	get items(): readonly YamlNode[] | undefined {
		return Array.isArray(this.value) ? this.parts : undefined;
	}

	/** Made on first use: most mappings are only data, whose places nobody asks for. */
	get entries(): ReadonlyMap<Value, YamlEntry> | undefined {
		if (!this.byKey && this.parts && this.value instanceof Map) {
			this.byKey = new Map();
			for (let index = 0; index < this.parts.length; index += 2) {
				const key = this.parts[index]!;
				this.byKey.set(key.value, {key, node: this.parts[index + 1]!});
			}
		}

		return this.byKey;
	}

	get(key: string): YamlNode | undefined {
		return this.entries?.get(key)?.node;
	}
}
