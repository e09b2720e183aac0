import {
	isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq,
} from 'yaml';
import {limits} from '../base/limits.js';
import type {Position, SourceFile} from '../base/position.js';
import type {Value} from './values.js';
import {quoteHint, YamlSyntax} from './yaml-syntax.js';

export type YamlScalar = {
	readonly text: string;
	readonly isPlain: boolean;
	readonly tag?: string;
	/** A key, or anything under `!unsafe`: never a template. */
	readonly isInert: boolean;
};

export type ScalarReader = (scalar: YamlScalar, node: YamlNode) => Value;
export type YamlEntry = {readonly key: YamlNode; readonly node: YamlNode};

/** A value with its place in the file, and those of its parts. */
export class YamlNode {
	value: Value = null;
	items?: readonly YamlNode[];
	entries?: ReadonlyMap<Value, YamlEntry>;
	/** How many nodes it has once aliases are written out, and how deep they go. */
	size = 1;
	height = 1;

	constructor(private readonly syntax: YamlSyntax, private readonly start: number, public end: number) {}

	get at(): Position {
		return this.syntax.positionOf(this.start);
	}

	get lastLine(): number {
		return this.syntax.positionOf(Math.max(this.start, this.end - 1)).line;
	}

	get(key: string): YamlNode | undefined {
		return this.entries?.get(key)?.node;
	}

	adopt(part: YamlNode) {
		this.size += part.size;
		this.height = Math.max(this.height, part.height + 1);
	}
}

const knownTags = /^(?:!|!unsafe|!vault|!vault-encrypted|!!(?:str|int|float|bool|null|binary|timestamp|map|seq|set|omap|pairs|merge|python\/(?:unicode|dict)))$/;

class TreeBuilder {
	private readonly anchors = new Map<string, YamlNode>();
	private aliased = 0;

	constructor(private readonly syntax: YamlSyntax, private readonly readScalar: ScalarReader) {}

	build(source: ParsedNode | null, isInert: boolean, offset = 0): YamlNode {
		if (!source) {
			return new YamlNode(this.syntax, offset, offset);
		}

		const [start, end] = source.range;
		if (isAlias(source)) {
			return this.follow(source.source, start);
		}

		const tag = source.tag?.replace('tag:yaml.org,2002:', '!!');
		if (tag && !knownTags.test(tag)) {
			throw this.syntax.error(`${tag} is not a YAML tag that Ansible knows.`, start, 'Quote a value that starts with "!".');
		}

		const node = new YamlNode(this.syntax, start, end);
		isInert ||= tag === '!unsafe';
		if (isScalar(source)) {
			node.value = this.readScalar({
				text: source.source, isPlain: source.type === 'PLAIN', tag, isInert,
			}, node);
		} else if (isMap(source)) {
			this.fillMap(node, source, isInert);
		} else {
			this.fillList(node, source, isInert);
		}

		if (node.height > limits.nesting) {
			throw this.syntax.tooDeep(start);
		}

		if (source.anchor) {
			if (this.anchors.has(source.anchor)) {
				throw this.syntax.error(`The anchor &${source.anchor} is defined twice.`, start);
			}

			this.anchors.set(source.anchor, node);
		}

		return node;
	}

	private follow(anchor: string, offset: number): YamlNode {
		const node = this.anchors.get(anchor);
		if (!node) {
			throw this.syntax.error(`The alias *${anchor} has no complete anchor before it.`, offset, 'Quote a value that starts with "*".');
		}

		this.aliased += node.size;
		if (this.aliased > limits.aliasNodes) {
			throw this.syntax.pastLimit(`Aliases expand to more than ${limits.aliasNodes} values.`, offset);
		}

		return node;
	}

	private fillList(node: YamlNode, source: YAMLSeq.Parsed, isInert: boolean) {
		const items = source.items.map(item => this.build(item, isInert));
		for (const item of items) {
			node.adopt(item);
		}

		node.items = items;
		node.value = items.map(item => item.value);
		if (!source.flow) {
			node.end = items.at(-1)?.end ?? node.end;
		}
	}

	private fillMap(node: YamlNode, source: YAMLMap.Parsed, isInert: boolean) {
		const merged: YamlEntry[] = [];
		const own: YamlEntry[] = [];
		for (const pair of source.items) {
			const key = this.build(pair.key, true);
			if (key.entries ?? key.items) {
				throw this.syntax.error('A mapping or a list cannot be a key.', source.range[0], quoteHint);
			}

			const part = this.build(pair.value, isInert, key.end);
			node.adopt(part);
			if (key.value === '<<' && (pair.key as Scalar).type === 'PLAIN') {
				this.merge(part, merged, pair.key.range[0]);
			} else {
				own.push({key, node: part});
			}
		}

		const entries = new Map<Value, YamlEntry>();
		const value = new Map<Value, Value>();
		for (const entry of merged.length > 0 ? [...merged, ...own] : own) {
			entries.set(entry.key.value, entry);
			value.set(entry.key.value, entry.node.value);
		}

		node.entries = entries;
		node.value = value;
		const last = own.at(-1);
		if (last && !source.flow) {
			node.end = Math.max(last.key.end, last.node.end);
		}
	}

	/** Of several mappings under one `<<`, the first wins. */
	private merge(part: YamlNode, merged: YamlEntry[], offset: number) {
		for (const {entries} of part.items?.toReversed() ?? [part]) {
			if (!entries) {
				throw this.syntax.error('"<<" takes a mapping, or a list of mappings.', offset);
			}

			for (const entry of entries.values()) {
				merged.push(entry);
			}
		}
	}
}

export function parseYamlTree(file: SourceFile, readScalar: ScalarReader): YamlNode {
	const syntax = new YamlSyntax(file);
	return new TreeBuilder(syntax, readScalar).build(syntax.parse(), false);
}
