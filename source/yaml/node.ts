import type {Position} from '../base/position.js';
import type {YamlSyntax} from './parse-events.js';

export type TreeEntry<Value> = {readonly key: TreeNode<Value>; readonly node: TreeNode<Value>};

/** A value in a YAML file, with its place there and the nodes of its parts. */
export class TreeNode<Value> {
	/** Set as soon as the node's parts are known. */
	value!: Value;
	/** A list's items, or a mapping's keys and values in turn. */
	parts?: Array<TreeNode<Value>>;
	private byKey?: Map<Value | string, TreeEntry<Value>>;

	constructor(
		private readonly syntax: YamlSyntax,
		readonly start: number,
		public end: number,
	) {}

	get at(): Position {
		return this.syntax.positionOf(this.start);
	}

	get lastLine(): number {
		// The range of a block scalar takes in the blank lines after it.
		const {length} = this.syntax.text.slice(this.start, this.end).trimEnd();
		return this.syntax.positionOf(this.start + Math.max(0, length - 1)).line;
	}

	get items(): ReadonlyArray<TreeNode<Value>> | undefined {
		return Array.isArray(this.value) ? this.parts : undefined;
	}

	/** Made on first use: most mappings are only data, whose places nobody asks for. */
	get entries(): ReadonlyMap<Value | string, TreeEntry<Value>> | undefined {
		if (!this.byKey && this.parts && this.value instanceof Map) {
			this.byKey = new Map();
			for (let index = 0; index < this.parts.length; index += 2) {
				const key = this.parts[index]!;
				this.byKey.set(key.value, {key, node: this.parts[index + 1]!});
			}
		}

		return this.byKey;
	}

	/** A node with other contents that stands in the same place of the file. */
	holding(value: Value, parts?: Array<TreeNode<Value>>): TreeNode<Value> {
		return Object.assign(new TreeNode<Value>(this.syntax, this.start, this.end), {value, parts});
	}

	/** The first key at or under this node that its mapping already has. YAML lets the last win. */
	repeatedKey(): TreeNode<Value> | undefined {
		const keys = new Set<Value>();
		for (const [index, part] of (this.parts ?? []).entries()) {
			// What an alias or `<<` brings in stands elsewhere, and may be overridden.
			if (part.start < this.start) {
				continue;
			}

			const isKey = this.value instanceof Map && index % 2 === 0;
			const repeated = isKey && keys.has(part.value) ? part : part.repeatedKey();
			if (repeated) {
				return repeated;
			}

			if (isKey) {
				keys.add(part.value);
			}
		}

		return undefined;
	}

	get(key: string): TreeNode<Value> | undefined {
		return this.entries?.get(key)?.node;
	}
}
