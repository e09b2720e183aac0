import {isMap, isNode, isScalar, isSeq, type Node, type Pair, type YAMLSeq} from 'yaml';
import {cached} from '../../base/cached.js';
import {CannotMend} from './cannot-mend.js';
import {indentOf, isBlank, shifted} from './lines.js';
import type {YamlText} from './yaml-text.js';

type Entry = Pair<Node, Node | null>;

/** The lines of a key and its value, from the comments above it. `line` is that of the key. */
export type Section = {readonly top: number; readonly line: number; readonly end: number};

const startOf = (node: Node) => node.range![0];
const endOf = (node: Node) => node.range![1];

/** An item of a YAML list in a file: a play, a role's entry, a block or a task. */
export class Item {
	static listOf(file: YamlText, node: unknown, parent?: Item, key?: string): Item[] {
		const items: Item[] = [];
		for (const member of isSeq<Node>(node) ? node.items : []) {
			items.push(new Item(file, member, {node: node as YAMLSeq, items, parent, key}));
		}

		return items;
	}

	private readonly lists = new Map<string, Item[]>();

	private constructor(
		readonly file: YamlText,
		readonly node: Node,
		/** `key` is what the list stands under, unless it is the whole file. */
		readonly list: {node: YAMLSeq; items: readonly Item[]; parent?: Item; key?: string},
	) {}

	get index(): number {
		return this.list.items.indexOf(this);
	}

	/** The line of its dash. */
	get line(): number {
		if (this.list.node.flow) {
			throw new CannotMend(`a list in ${this.file.name} is written in brackets`);
		}

		let line = this.file.lineOf(startOf(this.node));
		while (line > 0 && !/^ *-(?: |$)/.test(this.file.lines[line]!)) {
			line--;
		}

		return line;
	}

	/** Its first line, with the comments above it. */
	get top(): number {
		return this.file.topOf(this.line);
	}

	/** The line after its last. */
	get end(): number {
		const {column} = this;
		return this.file.endOf(this.line, line => indentOf(line) > column);
	}

	get column(): number {
		return indentOf(this.file.lines[this.line]!);
	}

	get keys(): string[] {
		return this.entries.map(({key}) => (isScalar(key) ? String(key.value) : ''));
	}

	/** An empty line, where its list has them between items. */
	get gap(): string[] {
		const {items} = this.list;
		const others = items.length > 1 ? items.slice(1) : this.siblingLists();
		const spaced = others.filter(({top, file}) => isBlank(file.lines[top - 1]!));
		return spaced.length * 2 >= Math.max(1, others.length) ? [''] : [];
	}

	has(key: string): boolean {
		return this.keys.includes(key);
	}

	/** The node under a key, to be written out elsewhere as it is spelled here. */
	valueOf(key: string): unknown {
		return this.entryOf(key)?.value ?? undefined;
	}

	/** The value under a key as it is written. */
	textOf(key: string): string | undefined {
		const value = this.valueOf(key);
		return isNode(value) ? this.file.slice(startOf(value), endOf(value)).trim() : undefined;
	}

	listUnder(key: string): Item[] {
		return cached(this.lists, key, () => Item.listOf(this.file, this.valueOf(key), this, key));
	}

	/** Whether a place in its file lies in it. Lines are counted from 0. */
	holds(line: number, column: number): boolean {
		const offset = this.file.offsetOf(line) + column;
		return this.list.node.flow
			? offset >= startOf(this.node) && offset < endOf(this.node)
			: line >= this.line && line < this.end;
	}

	/** Its lines, through those of a later item of its list, moved to the left edge. */
	linesThrough(last: Item = this): string[] {
		return shifted(this.file.lines.slice(this.top, last.end), -this.column);
	}

	/** `lines` stand at the left edge, here and below. */
	replace(lines: readonly string[], last: Item = this): void {
		this.file.replaceLines(this.top, last.end, shifted(lines, this.column));
	}

	insertBefore(lines: readonly string[]): void {
		this.file.replaceLines(this.top, this.top, shifted([...lines, ...this.gap], this.column));
	}

	insertAfter(lines: readonly string[]): void {
		this.file.replaceLines(this.end, this.end, shifted([...this.gap, ...lines], this.column));
	}

	/** Takes it out, with the empty line that set it apart. */
	remove(): void {
		const {file, top, end, index} = this;
		const isSpacedAbove = index > 0 && isBlank(file.lines[top - 1]!);
		const isSpacedBelow = index === 0 && end < file.lines.length && isBlank(file.lines[end]!);
		file.replaceLines(top - Number(isSpacedAbove), end + Number(isSpacedBelow), []);
	}

	sectionOf(key: string): Section {
		const entry = this.entryOf(key)!;
		const line = this.file.lineOf(startOf(entry.key));
		const column = this.keyColumn;
		const belongs = (text: string) =>
			indentOf(text) > column || (indentOf(text) === column && /^ *-(?: |$)/.test(text));
		const top = line === this.line ? line : this.file.topOf(line);
		return {top, line, end: this.file.endOf(line, belongs)};
	}

	/** Gives a key a value on one line. A new key goes after the last of `after` that is there. */
	set(key: string, text: string, after: readonly string[] = this.keys): void {
		const {value} = this.entryOf(key) ?? {};
		const isOneLine = value && this.file.lineOf(startOf(value)) === this.file.lineOf(endOf(value));
		if (value && (isOneLine === true || this.isFlow) && endOf(value) > startOf(value)) {
			this.file.splice(startOf(value), endOf(value), text);
		} else if (this.isFlow) {
			const end = endOf(this.entries.at(-1)!.value!);
			this.file.splice(end, end, `, ${key}: ${text}`);
		} else {
			this.setLines(key, [`${key}: ${text}`], after);
		}
	}

	/** Changes a plain value in the mapping under a key. False if there is no such value. */
	setWithin(key: string, name: string, text: string): boolean {
		const mapping = this.valueOf(key);
		const value = isMap(mapping) ? mapping.get(name, true) : undefined;
		const isPlain = isScalar(value) && /^[^\n{]+$/.test(String(value.value));
		if (isPlain) {
			this.file.splice(startOf(value), endOf(value), text);
		}

		return isPlain;
	}

	/** As `set`, for a key and its value as lines. */
	setLines(key: string, lines: readonly string[], after: readonly string[] = this.keys): void {
		if (this.isFlow) {
			throw new CannotMend(`an entry of ${this.file.name} is written in braces`);
		}

		const placed = shifted(lines, this.keyColumn);
		if (this.has(key)) {
			const {line, end} = this.sectionOf(key);
			// The key may stand behind the item's dash.
			placed[0] = this.file.lines[line]!.slice(0, this.keyColumn) + lines[0];
			this.file.replaceLines(line, end, placed);
		} else {
			const {end} = this.sectionOf(
				this.keys.findLast(other => after.includes(other)) ?? this.keys[0]!,
			);
			this.file.replaceLines(end, end, placed);
		}
	}

	unset(key: string): void {
		const index = this.keys.indexOf(key);
		const [previous, entry, next] = [-1, 0, 1].map(step => this.entries[index + step]);
		if (this.isFlow && previous) {
			this.file.splice(endOf(previous.value!), endOf(entry!.value!), '');
		} else if (previous) {
			const {line, end} = this.sectionOf(key);
			this.file.replaceLines(line, end, []);
		} else {
			this.file.splice(startOf(entry!.key), startOf(next!.key), '');
		}
	}

	/** Adds to the value of a key that takes one thing or a list of them, as `when` does. */
	append(key: string, text: string, after?: readonly string[]): void {
		const value = this.entryOf(key)?.value;
		if (!value || this.textOf(key) === '') {
			this.set(key, text, after);
		} else if (isSeq(value) && value.flow) {
			const last = value.items.at(-1) as Node | undefined;
			const end = last ? endOf(last) : startOf(value) + 1;
			this.file.splice(end, end, last ? `, ${text}` : text);
		} else if (isSeq(value)) {
			const {end, column} = this.listUnder(key).at(-1)!;
			this.file.replaceLines(end, end, shifted([`- ${text}`], column));
		} else if (this.isFlow) {
			this.set(key, `[${this.textOf(key)}, ${text}]`);
		} else {
			const listed = shifted(this.file.linesFor([value, text]), this.file.listIndent);
			this.setLines(key, [`${key}:`, ...listed]);
		}
	}

	get keyColumn(): number {
		const start = startOf(this.entries[0]?.key ?? this.node);
		return start - this.file.offsetOf(this.file.lineOf(start));
	}

	private get isFlow(): boolean {
		return isMap(this.node) && this.node.flow === true;
	}

	private get entries(): Entry[] {
		return isMap(this.node) ? (this.node.items as Entry[]) : [];
	}

	private entryOf(key: string): Entry | undefined {
		return this.entries[this.keys.lastIndexOf(key)];
	}

	/** The items of the lists beside its own that are not the first of theirs. */
	private siblingLists(): Item[] {
		const {parent} = this.list;
		return (
			parent?.keys.flatMap(key =>
				parent
					.listUnder(key)
					.slice(1)
					.filter(({list}) => !list.node.flow),
			) ?? []
		);
	}
}
