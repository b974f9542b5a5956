openapi: 3.1.0
info:
  title: twinexp server
  version: "1"
  license:
    name: MIT
    identifier: MIT
  description: |
    Computes modular powers. The server sees every operand: to keep one secret, use the twinexp
    client, which splits it between two servers that do not collude.

    The POST routes under `/api/v1` also take and give `application/cbor`, with the same maps and
    keys. There, a number is a byte string: a sign byte (0, or 1 for negative), then the
    big-endian magnitude.
security: [{}, { token: [] }]
paths:
  /api/v1/batch:
    post:
      operationId: batch
      summary: Raise each base to its exponent
      requestBody:
        $ref: "#/components/requestBodies/Pairs"
      responses: &powers
        "200":
          $ref: "#/components/responses/Results"
        "400": &invalid
          $ref: "#/components/responses/Invalid"
        "401": &no-token
          $ref: "#/components/responses/NoToken"
        "413": &over-limit
          $ref: "#/components/responses/OverLimit"
        "415": &media-type
          $ref: "#/components/responses/MediaType"
        "429": &over-budget
          $ref: "#/components/responses/OverBudget"
        "503": &busy
          $ref: "#/components/responses/Busy"
  /api/v1/product:
    post:
      operationId: product
      summary: Multiply the powers of the bases
      requestBody:
        $ref: "#/components/requestBodies/Pairs"
      responses:
        "200":
          description: The product. That of no terms is 1, reduced by the modulus.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    $ref: "#/components/schemas/Residue"
            application/cbor: {}
        "400": *invalid
        "401": *no-token
        "413": *over-limit
        "415": *media-type
        "429": *over-budget
        "503": *busy
  /api/v1/fixed-base:
    post:
      operationId: fixedBase
      summary: Raise one base to each exponent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [modulus, base, exponents]
              properties:
                modulus:
                  $ref: "#/components/schemas/Modulus"
                secret:
                  $ref: "#/components/schemas/Secret"
                base:
                  $ref: "#/components/schemas/Number"
                exponents:
                  $ref: "#/components/schemas/Numbers"
            example: { modulus: "65", base: "2", exponents: ["a", "-1"] }
      responses: *powers
  /api/v1/evaluate:
    post:
      operationId: evaluate
      summary: Compute many products of powers over shared operands
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [modulus, bases, exponents, outputs]
              properties:
                modulus:
                  $ref: "#/components/schemas/Modulus"
                secret:
                  $ref: "#/components/schemas/Secret"
                bases:
                  $ref: "#/components/schemas/Numbers"
                exponents:
                  $ref: "#/components/schemas/Numbers"
                outputs:
                  type: [array, "null"]
                  description: Each output is a list of terms, and its result is their product.
                  items:
                    type: [array, "null"]
                    items:
                      type: array
                      description: A term is an index into `bases`, then one into `exponents`.
                      minItems: 2
                      maxItems: 2
                      items:
                        type: integer
                        minimum: 0
            example:
              modulus: "65"
              bases: ["2", "3"]
              exponents: ["a", "-1"]
              outputs: [[[0, 0]], [[0, 0], [1, 1]]]
      responses: *powers
  /api/v1/info:
    get:
      operationId: info
      security: []
      summary: Describe the server and its limits
      responses:
        "200":
          description: The server's description.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Info"
  /api/modexp:
    post:
      operationId: modexp
      summary: Compute powers in the format of famodulus 1.1
      description: The top-level `b`, `e` and `m` are defaults for the items. Bases and exponents count as secret.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Operands"
                - type: object
                  required: [modexps]
                  properties:
                    brief:
                      type: [boolean, "null"]
                      default: true
                      description: If false, the answer repeats the operands.
                    modexps:
                      type: [array, "null"]
                      items:
                        $ref: "#/components/schemas/Operands"
            example: { m: "65", modexps: [{ b: "2", e: "a" }] }
      responses:
        "200":
          description: One result for each item, in order.
          content:
            application/json:
              schema:
                type: object
                required: [modexps]
                properties:
                  modexps:
                    type: array
                    items:
                      type: object
                      required: [r]
                      properties:
                        r:
                          $ref: "#/components/schemas/Residue"
        "400": *invalid
        "401": *no-token
        "413": *over-limit
        "415": *media-type
        "429": *over-budget
        "503": *busy
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: |
        Needed where the operator admits only voters. The voting site signs it, with the operator's
        name in `aud`, an `exp`, and a random `sub` to which the work is charged.
  schemas:
    Number:
      type: string
      description: An integer in hex, in either case, with an optional sign and `0x`.
      pattern: '^[ \t\r\n]*[+-]?(0[xX])?[0-9a-fA-F]+[ \t\r\n]*$'
    Numbers:
      type: [array, "null"]
      items:
        $ref: "#/components/schemas/Number"
    Modulus:
      type: string
      description: A number that is at least 1.
      pattern: '^[ \t\r\n]*\+?(0[xX])?0*[1-9a-fA-F][0-9a-fA-F]*[ \t\r\n]*$'
    Secret:
      type: string
      enum: [none, exponent, base, both]
      default: both
      description: |
        Which operands are secrets, or shares of one. It changes no result. Secret operands steer no
        branch and no address, and secret bases never reach the server's cache of tables.
    Residue:
      type: string
      description: A number below the modulus, in lower-case hex with no leading zeros.
      pattern: "^(0|[1-9a-f][0-9a-f]*)$"
    Operands:
      type: object
      properties:
        b:
          oneOf: [{ $ref: "#/components/schemas/Number" }, { type: "null" }]
        e:
          oneOf: [{ $ref: "#/components/schemas/Number" }, { type: "null" }]
        m:
          oneOf: [{ $ref: "#/components/schemas/Modulus" }, { type: "null" }]
    Info:
      type: object
      required: [version, operator, backend, limits, routes]
      properties:
        version:
          type: string
        operator:
          type: string
          description: The name that one operator's replicas share.
        backend:
          type: string
          examples: [ifma, fma, gmp]
        routes:
          type: array
          description: The last names of the POST routes.
          items:
            type: string
        limits:
          type: object
          required: [modulusBits, operandBits, items, bodyBytes, workSeconds, secondsPerPower]
          properties:
            modulusBits:
              type: integer
            operandBits:
              type: integer
              description: The longest base or exponent.
            items:
              type: integer
            bodyBytes:
              type: integer
            workSeconds:
              type: number
              description: The most estimated arithmetic in one request, in seconds of one core.
            secondsPerPower:
              type: number
              description: The estimate for one power with a 3072-bit modulus and exponent.
    Problem:
      type: object
      description: An error, as in RFC 9457.
      required: [type, title, status, detail]
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
          description: The field and the cause, never the value.
  requestBodies:
    Pairs:
      required: true
      description: The two lists are equally long.
      content:
        application/json:
          schema:
            type: object
            required: [modulus, bases, exponents]
            properties:
              modulus:
                $ref: "#/components/schemas/Modulus"
              secret:
                $ref: "#/components/schemas/Secret"
              bases:
                $ref: "#/components/schemas/Numbers"
              exponents:
                $ref: "#/components/schemas/Numbers"
          example: { modulus: "65", bases: ["2", "3"], exponents: ["a", "-1"] }
  responses:
    Results:
      description: One result for each exponent or output, in order.
      content:
        application/json:
          schema:
            type: object
            required: [results]
            properties:
              results:
                type: array
                items:
                  $ref: "#/components/schemas/Residue"
        application/cbor: {}
    Invalid:
      description: The request is invalid, or an exponent is negative and its base has no inverse.
      content: &problem
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
    NoToken:
      description: The server needs a token, and the request has no valid one.
      headers:
        WWW-Authenticate:
          required: true
          schema:
            const: Bearer
      content: *problem
    OverLimit:
      description: The request is over the limit that `detail` names.
      content: *problem
    MediaType:
      description: The route does not take this Content-Type or Content-Encoding.
      content: *problem
    OverBudget:
      description: The client's address, or its token's subject, has used up its budget.
      headers: &retry
        Retry-After:
          required: true
          description: The seconds after which to try again.
          schema:
            type: integer
      content: *problem
    Busy:
      description: The server is busy, or the deadline passed.
      headers: *retry
      content: *problem
