import type { Names } from "./types.js";
import { EVENT, EVENT_KINDS, EVENT_VALUE_TYPES, type Pointer } from "./wasm/abi.js";
import { check, wordResult } from "./wasm/call.js";
import { heap } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { nameAt } from "./wasm/names.js";

/** Where an event comes from. All but an instant event last, and are reported in each update meanwhile. */
export type EventKind = "instant" | "ranged" | "entry" | "fully-in" | "exit" | "timed" | "tag";

interface Report<N extends Names> {
  name: N["events"];
  kind: EventKind;
  /** The blend weight of its clip or state. It is 0 once the event has ended. */
  weight: number;
  /** How many times an instant event was passed in this update; otherwise 1. */
  count: number;
  /** How far through its range a ranged event is, from 0 to 1; otherwise 0. */
  fraction: number;
  /** Its state is being left. */
  outgoing: boolean;
  /** The first report of an event that lasts. */
  began: boolean;
  /** The one report after a lasting event has stopped, however it stopped. */
  ended: boolean;
  /** Which of the next three fields holds what it carries. */
  valueType: "none" | "number" | "id" | "joint";
  /** A number, such as the damage of a hit; otherwise 0. */
  number: number;
  /** A name, such as that of a surface; otherwise empty. */
  id: N["eventValues"] | "";
  /** The index of a joint, such as the place of an effect; otherwise 0. */
  joint: number;
}

/** Something that a clip or a state reported. The next update reuses the object, so keep a copy: `{ ...event }`. */
export type GraphEvent<N extends Names = Names> = Readonly<Report<N>>;

/** A class, so that no other object shares its shape and makes the engine box its numbers. */
class PooledEvent implements Report<Names> {
  declare name: string;
  declare kind: EventKind;
  declare weight: number;
  declare count: number;
  declare fraction: number;
  declare outgoing: boolean;
  declare began: boolean;
  declare ended: boolean;
  declare valueType: Report<Names>["valueType"];
  declare number: number;
  declare id: string;
  declare joint: number;

  read(instance: Pointer, index: number): void {
    check(wasm.limber_instance_event(instance, index, out));
    this.name = nameAt(out + EVENT.id, instance);
    this.id = nameAt(out + EVENT.valueId, instance);
    const data = heap();
    this.kind = EVENT_KINDS[data.getUint32(out + EVENT.kind, true)];
    this.weight = data.getFloat32(out + EVENT.weight, true);
    this.count = data.getUint32(out + EVENT.count, true);
    this.fraction = data.getFloat32(out + EVENT.fraction, true);
    this.outgoing = data.getUint8(out + EVENT.outgoing) !== 0;
    this.began = data.getUint8(out + EVENT.began) !== 0;
    this.ended = data.getUint8(out + EVENT.ended) !== 0;
    this.valueType = EVENT_VALUE_TYPES[data.getUint8(out + EVENT.valueType)];
    this.number = data.getFloat32(out + EVENT.valueNumber, true);
    this.joint = data.getUint32(out + EVENT.valueJoint, true);
  }
}

/** One character's event objects. */
export class EventPool {
  readonly #events: PooledEvent[] = [];
  /** A list of the first events for each length, since an array that changes its length allocates. */
  readonly #lists: (PooledEvent[] | undefined)[] = [];

  read(instance: Pointer): readonly GraphEvent[] {
    const count = wordResult(wasm.limber_instance_event_count(instance, out));
    const list = this.#lists[count] ?? this.#addList(count);
    for (let index = 0; index < count; index++) list[index].read(instance, index);
    return list;
  }

  #addList(count: number): PooledEvent[] {
    while (this.#events.length < count) this.#events.push(new PooledEvent());
    const list = this.#events.slice(0, count);
    this.#lists[count] = list;
    return list;
  }
}
