// Reads the API's schemas and updates with deltas as JSON, and prints each update as the pages make it whole.
import { json } from "node:stream/consumers";
import { Deltas } from "../../../clients/web/src/net/deltas.js";

const { schemas, updates } = await json(process.stdin);
const deltas = new Deltas(schemas);
for (const update of updates) console.log(JSON.stringify(deltas.expand(update)));
